PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo serve test lint

demo: $(VENV)/.base
	$(BIN)/numhg fill examples/fill.jsonl --text
	$(BIN)/numhg check examples/check.jsonl --text || test $$? = 1  # the status for findings
	$(BIN)/numhg write examples/write.jsonl --text

serve: $(VENV)/.serve
	$(BIN)/numhg serve

test: $(VENV)/.dev
	$(BIN)/pytest -q

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports --no-cache --no-logo

$(VENV)/.base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/.serve: $(VENV)/.base
	$(BIN)/pip install -q -e ".[serve]"
	touch $@

# torch goes in first, at the version that the graphs were exported and the models trained with.
$(VENV)/.dev: $(VENV)/.base
	$(BIN)/pip install -q torch==2.13.0
	$(BIN)/pip install -q -e ".[dev]"
	touch $@
