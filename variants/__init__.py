"""The shipped variant files."""
