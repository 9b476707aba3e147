"""What helps to write a variant: `new` and its questions, `check`, `test`, the rule sheet and completion."""
