PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo run test lint bench pins messages

demo: .venv/installed
	@$(BIN)/sixbreak demo

run: .venv/installed
	@$(BIN)/sixbreak run

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

# Bring each language's catalogue up to date with the source.
messages: .venv/installed
	$(BIN)/python -m questions.locales

# Pin anything new in pyproject.toml. Add UPGRADE=--upgrade to move every pin forward.
pins: .venv/installed-dev
	$(BIN)/uv pip compile pyproject.toml $(PINNING) -o requirements.txt
	$(BIN)/uv pip compile pyproject.toml $(PINNING) --extra dev -c requirements.txt -o requirements-dev.txt

PINNING = -q --universal --python-version 3.11 --no-header --no-annotate $(UPGRADE)

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt -e .
	@touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install -q -r requirements-dev.txt
	@touch $@
