"""The limits that make a stranger's file safe to run. docs/language.md lists them."""

FILE_BYTES = 256 * 1024
FILES = 200
EXTENDS_DEPTH = 50
NESTING = 100
NUMBER = 10**9
WORK = 10**6
SYNTAX_ERRORS = 50
