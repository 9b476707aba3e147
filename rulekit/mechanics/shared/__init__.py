"""What several mechanics have in common."""
