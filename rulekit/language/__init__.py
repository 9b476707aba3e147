"""From text to `Rules`: scan, parse, resolve the parents, check and compile."""
