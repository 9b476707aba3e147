"""What is wrong with a game: players of rising strength play it, and a search over styles tries to break it."""
