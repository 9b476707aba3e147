"""`new --ask`: finds a family's joker rules from their verdicts on a few small turns."""
