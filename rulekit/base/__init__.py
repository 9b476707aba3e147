"""What every layer needs: errors, files, and checks of a caller's arguments."""
