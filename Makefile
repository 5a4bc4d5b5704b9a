PYTHON ?= python3
BIN := .venv/bin
# Up to the tested release, which older systems lack. Override it for another build: make run TORCH=torch
TORCH ?= torch>=2.6,<=2.13.0

.PHONY: run test lint pytest test-slow bench screenshot

run: .venv/.installed
	$(BIN)/polite-tui $(CORPUS)

# Compiling every installed module takes a minute, and the tests import few of them.
test: PIP_OPTIONS := --no-compile
test: .venv/.installed-dev
	$(MAKE) -j2 lint pytest

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=src $(BIN)/lint-imports

# Many tests start Python anew, which is slow without compiled modules. Many wait, so three share two cores.
pytest: .venv/.installed-dev
	env -u PYTHONDONTWRITEBYTECODE OMP_NUM_THREADS=1 $(BIN)/pytest -q -rs -n 3 --dist loadfile -m "not slow"

# These tests build Wikipedia with BERT, which takes longer than all the others together.
test-slow: .venv/.installed-dev
	$(BIN)/pytest -q -m slow

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks $(ONLY) $(if $(UTTERANCES),--utterances $(UTTERANCES))

screenshot: .venv/.installed
	$(BIN)/python scripts/screenshot.py
	$(BIN)/polite-tui build -c wikipedia --precision float32
	$(BIN)/polite-tui figure overview -c wikipedia --precision float32 -o docs/overview.svg --force

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install $(PIP_OPTIONS) "$(TORCH)"
	$(BIN)/pip install $(PIP_OPTIONS) -e .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(BIN)/pip install $(PIP_OPTIONS) -e ".[dev]"
	touch $@
