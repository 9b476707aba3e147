"""Questions about whole variants: what a run of deals shows, and where two variants differ."""
