# A dependency, ast-grep-py, has no wheel for Python 3.15 yet.
SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))
PYTHON ?= $(or $(shell for each in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$each -c '$(SUPPORTED)' 2>/dev/null && echo $$each && break; done),python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# What `make quick` runs: the cheap packages whole, and the main path through each of the others.
QUICK := tests/config tests/parsing tests/runs tests/views tests/test_masking.py tests/test_process.py \
	tests/git/test_snapshots.py tests/git/test_restore.py tests/checks/runners/test_unittest.py \
	tests/harnesses/test_events.py tests/cli/test_command_line.py tests/web/test_content.py \
	tests/flows/test_check.py tests/flows/test_task.py tests/flows/test_undo.py tests/flows/test_judging.py \
	tests/judge/test_scripts.py tests/judge/test_following.py

.PHONY: demo test test-latest quick lint docs bench accuracy patches programs

demo: .venv/.base
	@$(BIN)/sayso demo

test: .venv/.dev programs
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

test-latest: programs
	sh scripts/test-latest.sh $(PYTHON) $(or $(ARGS),-n auto --dist worksteal)

quick: .venv/.dev
	$(BIN)/pytest -n auto --dist worksteal $(QUICK) $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.dev
	$(BIN)/python -m scripts.reference

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

accuracy: .venv/.dev programs
	$(BIN)/python -m benchmarks.verdicts $(ARGS)

patches: .venv/.dev
	$(BIN)/python -m benchmarks.patches $(ARGS)

programs:
	@sh scripts/test-programs.sh

$(BIN)/python:
	@$(PYTHON) -c '$(SUPPORTED)' || { echo "sayso needs Python 3.11 to 3.14: install one, or name it with PYTHON="; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.base
