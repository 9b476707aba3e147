"""The search for a play that the joker rules allow."""
