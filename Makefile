PYTHON ?= python3
BIN := .venv/bin
DEEP_SEEDS ?= 1 2 3

# Every install takes these versions, so that a fresh machine gives the result that CI gave.
# pip cuts this variable at spaces, so it is a URL.
HERE := $(shell $(PYTHON) -c "import pathlib; print(pathlib.Path.cwd().as_uri())")
export PIP_CONSTRAINT := $(HERE)/constraints.txt

.PHONY: chromium install demo test deep versions pins bench jokers ladder reviews docs

install: .venv/base

demo: .venv/base
	$(BIN)/rulekit check variants/classic.rules
	$(BIN)/rulekit simulate variants/classic.rules --deals 1000
	@echo
	$(BIN)/rulekit compare classic joker-free --deals 1000

# The tests start many processes. Without stored bytecode, each would compile every library again.
test deep versions docs: export PYTHONDONTWRITEBYTECODE :=

test: .venv/dev node_modules/installed chromium
	npm run --silent check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy & $(BIN)/python -c "from rulekit import solver; solver.warm_up()" && wait $$!
	$(BIN)/pytest -q -n auto --dist worksteal

# The slow tests. Then `rulekit test` on every shipped variant, from a wheel, with several seeds and ten times the usual runs.
deep: .venv/dev chromium
	$(BIN)/pytest -q -n auto --dist worksteal -m slow
	rm -rf build/deep build/lib
	$(PYTHON) -m venv build/deep
	build/deep/bin/pip wheel -q --no-deps --wheel-dir build/deep .
	build/deep/bin/pip install -q build/deep/*.whl
	cd build/deep && for seed in $(DEEP_SEEDS); do bin/rulekit list | sed -n "s/^  \([^ ]*\).*/\1 --seed $$seed/p"; done | \
		xargs -L 1 -P "$$(getconf _NPROCESSORS_ONLN)" sh -c \
		'said=$$(bin/rulekit test "$$@" --runs 250 2>&1) && echo "ok $$*" || { echo "$$said"; exit 1; }' deep

# The tests on the lowest versions that pyproject.toml allows, and then on the newest.
versions: chromium
	mkdir -p build
	sed -n '/^dependencies/,/^dev/s/.*"\([a-z0-9]*\)>=\([0-9.]*\)".*/\1==\2/p' pyproject.toml > build/lowest.txt
	: > build/newest.txt
	for end in lowest newest; do \
		export PIP_CONSTRAINT="$(HERE)/build/$$end.txt" NUMBA_CACHE_DIR="$(CURDIR)/build/$$end/kernels"; \
		$(PYTHON) -m venv --clear build/$$end && build/$$end/bin/pip install -q -e ".[dev]" && \
		build/$$end/bin/pytest -q -n auto --dist worksteal || exit 1; \
	done

# Pins the newest versions.
pins: export PIP_CONSTRAINT :=
pins:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/pip install -q --upgrade setuptools -e ".[dev]"
	{ echo "# The versions that make installs. \`make pins\` writes this file."; \
	  build/pins/bin/pip list --format freeze --exclude-editable --exclude pip; } > constraints.txt

# The bytecode is compiled first, so that no timing includes that.
bench: .venv/bench
	$(BIN)/python -m compileall -q rulekit
	$(BIN)/python -m bench

# The measured tables of the docs.
jokers ladder reviews: .venv/base
	$(BIN)/python -m bench.$@

# Rewrites the output that the docs show, and the pages that are generated.
docs: .venv/dev chromium
	$(BIN)/rulekit explain --reference > docs/settings.md
	$(BIN)/python -m bench.screenshot
	UPDATE_DOCS=1 $(BIN)/pytest -q tests/test_docs.py

# The tests of the web app need Chromium. One on the PATH is used. Otherwise Debian's is installed, or else Playwright's own.
chromium: .venv/dev
	@command -v chromium || command -v chromium-browser || command -v google-chrome || \
		{ [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium > /dev/null; } || \
		$(BIN)/playwright install chromium

node_modules/installed: package.json package-lock.json
	npm ci --silent
	@touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

.venv/dev .venv/bench: .venv/%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install -q --no-compile -e ".[$*]"
	@touch $@ .venv/base
