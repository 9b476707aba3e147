"""What most games of the rummy family share: tiles, seats, teams, melds, the opening, scoring and table actions."""
