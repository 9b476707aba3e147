"""Games by name, and the records of those that were played."""
