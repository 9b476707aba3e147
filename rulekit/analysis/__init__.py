"""What bots can find out about whole variants: `simulate`, `compare`, `diff`, `review`, `learn` and `tune`."""
