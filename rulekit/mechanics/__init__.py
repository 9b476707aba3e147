"""The built-in mechanics. Each registers by entry point, as any other package would."""
