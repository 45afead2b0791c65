PYTHON ?= python3
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
DEV := .venv/$(BIN)

.PHONY: demo test lint format

demo: .venv/installed
	$(DEV)/cleargraph demo

test: .venv/installed
	$(DEV)/pytest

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
