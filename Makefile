PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# What `make quick` runs: the cheap packages whole, and the main path through each of the others.
QUICK := tests/config tests/parsing tests/runs tests/views tests/test_masking.py tests/test_process.py \
	tests/git/test_snapshots.py tests/git/test_restore.py tests/checks/runners/test_unittest.py \
	tests/harnesses/test_events.py tests/cli/test_command_line.py tests/web \
	tests/flows/test_check.py tests/flows/test_task.py tests/flows/test_undo.py tests/flows/test_judging.py \
	tests/judge/test_scripts.py tests/judge/test_following.py

.PHONY: demo test quick lint docs bench accuracy patches programs

demo: .venv/.base
	@$(BIN)/sayso demo

test: .venv/.dev programs
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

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
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sayso needs Python 3.11+: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.base
