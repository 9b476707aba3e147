"""One tree for every document, and its renderers for a terminal, Markdown and HTML."""
