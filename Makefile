# Needs only Python 3.11 or later. Everything is installed into $(VENV).
VENV ?= .venv

ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := $(VENV)/Scripts
else
PYTHON ?= python3
BIN := $(VENV)/bin
endif

MODEL_TESTS := tests/agents/test_weak_model.py

.PHONY: demo test lint bench cache setup

demo: $(VENV)/installed
	"$(BIN)/rowsmith" extract examples/statement.pdf --class bank-statement

# A model server on the same machine needs every core, so its tests run last and alone.
test: setup
	"$(BIN)/python" -m pytest --numprocesses auto --dist loadgroup --ignore $(MODEL_TESTS) $(ARGS)
	"$(BIN)/python" -m pytest $(MODEL_TESTS)

lint: setup
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/mypy" --platform linux sandbox/runner.py
	"$(BIN)/lint-imports"

bench: $(VENV)/installed-bench
	"$(BIN)/python" -m benchmarks $(ARGS)

cache: $(VENV)/installed
	"$(BIN)/python" -m tests.product.example_store cache

setup: $(VENV)/installed-dev

$(VENV)/pyvenv.cfg:
	"$(PYTHON)" -m venv "$(VENV)"

# An empty file records each install, so that it is repeated only when pyproject.toml changes.
$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable .
	@"$(BIN)/python" -c "open('$@', 'w').close()"

$(VENV)/installed-%: pyproject.toml | $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@"$(BIN)/python" -c "open('$@', 'w').close()"
