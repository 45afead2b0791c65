PYTHON ?= python3
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
DEV := .venv/$(BIN)

.PHONY: demo test test-slow lint format bench

demo: .venv/installed
	$(DEV)/cleargraph demo

test: .venv/installed
	$(DEV)/pytest -m "not slow"

test-slow: .venv/installed
	$(DEV)/pytest -m slow

lint: .venv/installed
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports

format: .venv/installed
	$(DEV)/ruff check --fix-only --quiet .
	$(DEV)/ruff format .

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(DEV)/python -m pip install --quiet --editable ".[dev]"
	touch $@

# A real install, as users have: an editable one may lack bytecode, which doubles the time to start.
bench: .venv-bench/installed
	.venv-bench/$(BIN)/python -m pip install --quiet --no-deps --force-reinstall .
	.venv-bench/$(BIN)/python -m tests.benchmarks $(ARGS)

.venv-bench/installed: pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/$(BIN)/python -m pip install --quiet ".[bench]"
	touch $@
