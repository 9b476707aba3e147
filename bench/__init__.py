"""The benchmark: `make bench`. docs/performance.md gives its method and its latest figures."""
