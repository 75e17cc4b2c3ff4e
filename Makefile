PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test check setup bench soak pins

demo: setup
	$(BIN)/onlooker run

test: check
	$(BIN)/python tests/support/tools.py
	$(BIN)/pytest -q -rfEs -n 4 --dist loadfile
	PYTHONPATH=tests $(BIN)/python -m support.namespaces $(BIN)/onlooker run

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/installed
	$(BIN)/onlooker setup

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit("Onlooker needs Python 3.11 or later: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# ONLY="streaming desktop" picks some of them.
bench: setup
	PYTHONPATH=tests:benchmarks $(BIN)/python benchmarks/run.py $(ONLY)

soak: setup
	PYTHONPATH=tests:benchmarks $(BIN)/python benchmarks/soak.py

pins: .venv/installed
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --extra dev pyproject.toml -o requirements.txt
