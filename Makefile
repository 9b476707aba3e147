PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test bench jokers docs

install: .venv/base

demo: .venv/base
	$(BIN)/rulekit check variants/classic.rules
	$(BIN)/rulekit simulate variants/classic.rules --deals 1000
	@echo
	$(BIN)/rulekit compare classic joker-free --deals 1000

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy & $(BIN)/python -c "from rulekit import solver; solver.warm_up()" && wait $$!
	$(BIN)/pytest -q -n auto --dist worksteal

# The bytecode is compiled first, as pip has done for the libraries.
bench: .venv/bench
	$(BIN)/python -m compileall -q rulekit
	$(BIN)/python -m bench

jokers: .venv/base
	$(BIN)/python -m bench.jokers

# Rewrites the output that the docs show, and the pages that are generated.
docs: .venv/dev
	$(BIN)/rulekit explain --reference > docs/settings.md
	$(BIN)/python -m bench.screenshot
	UPDATE_DOCS=1 $(BIN)/pytest -q tests/test_docs.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

.venv/dev .venv/bench: .venv/%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[$*]"
	@touch $@ .venv/base
