VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11 python; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)

.PHONY: run test lint bench dev settings migration sample-database constraints

run: $(VENV)/.run
	$(BIN)/kade up $(ARGS)

test: dev
	$(BIN)/python -m pytest $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: dev
	$(BIN)/python -m benchmarks $(if $(DATA),"$(DATA)")

dev: $(VENV)/.dev

# The four below write files that are committed. They need `make dev` first.
settings:
	$(BIN)/python -m tests.ops.settings_pages

migration:
	$(BIN)/python -m kade.models.migrations "$(NAME)"

sample-database:
	$(BIN)/python -m tests.ops.populated

constraints:
	$(BIN)/python -m pip list --format=freeze --exclude kade --exclude pip --exclude triton | sed 's/+.*//' > constraints.txt

$(VENV)/.made:
	$(or $(PYTHON),$(error Kade needs Python 3.11 or newer. Install it, or name it: make PYTHON=/path/to/python)) -m venv $(VENV)
	@touch $@

$(VENV)/.run: pyproject.toml constraints.txt | $(VENV)/.made
	@echo "Installing Kade into $(VENV). The first time takes a few minutes."
	$(INSTALL) --editable '.[discord]'
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(VENV)/.made
	@echo "Installing Kade and its test tools into $(VENV). The first time takes a few minutes."
	$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.run
