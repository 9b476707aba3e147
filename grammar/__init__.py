"""The Lark grammar of variant files."""
