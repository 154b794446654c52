VENV ?= .venv
BIN := $(VENV)/bin
# uv installs in seconds what takes pip minutes, and downloads a Python if none fits. Without it, make fetches it.
ifeq ($(origin UV),undefined)
UV := $(shell uv --version >/dev/null 2>&1 && echo uv || echo .uv/bin/uv)
endif
# The speech libraries have no wheels for Alpine, which an environment marker cannot tell from other Linux.
LEFT_OUT := $(if $(wildcard /etc/alpine-release),faster-whisper ctranslate2)
INSTALL := printf '%s\n' $(LEFT_OUT) > $(VENV)/.left-out && $(UV) pip install --quiet --python $(BIN)/python \
	--constraint constraints.txt $(if $(LEFT_OUT),--excludes $(VENV)/.left-out)

# uv compiles nothing as it installs, so with this set every start would compile each library anew.
unexport PYTHONDONTWRITEBYTECODE

# A file's tests share their servers, so each file goes whole to one process. Many wait on a real clock, so it
# takes four processes to keep two cores busy.
PYTEST := $(BIN)/python -m pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder
FAST := actions conversation doses language undo

.PHONY: run test test-fast lint bench dev settings migration sample-database constraints platforms

run: $(VENV)/.run
	$(BIN)/kade up $(ARGS)

test: dev
	$(PYTEST) $(ARGS)

test-fast: dev
	$(PYTEST) --numprocesses 2 -m "not slow" $(addprefix tests/,$(FAST)) $(ARGS)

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

# Pins that have a marker are for other platforms, and are kept.
constraints:
	grep ';' constraints.txt > $(VENV)/.pins
	$(BIN)/python -m pip list --format=freeze --exclude kade --exclude pip --exclude triton --exclude cryptography \
		--exclude numpy --exclude async-timeout | sed 's/+.*//' | sort --ignore-case - $(VENV)/.pins > constraints.txt

platforms: dev
	$(BIN)/python -m tests.ops.platforms $(UV)

.uv/bin/uv:
	@python3 -m venv .uv && .uv/bin/python -m pip install --quiet --disable-pip-version-check uv \
		|| { echo "Kade installs with uv, and could not fetch it. Install it: https://docs.astral.sh/uv/"; exit 1; }

# The tests take the system's Python if it fits. pyenv's is built without optimisation, and needs a quarter more CPU.
PRINT_IF_IT_FITS := 'import sys; (3, 11) <= sys.version_info < (3, 15) and print(sys.executable)'
$(VENV)/.dev: PYTHON ?= $(shell /usr/bin/python3 -c $(PRINT_IF_IT_FITS) 2>/dev/null)

# Voice memos need a Python older than 3.15, so one of those is preferred.
NEW_VENV := $(UV) venv --quiet --seed --allow-existing --no-project $(VENV) --python
$(VENV)/.made: | $(filter .uv/bin/uv,$(UV))
	@$(if $(PYTHON),$(NEW_VENV) '$(PYTHON)',$(NEW_VENV) '>=3.11,<3.15' || $(NEW_VENV) '>=3.11')
	@touch $@

$(VENV)/.run: pyproject.toml constraints.txt | $(VENV)/.made $(filter .uv/bin/uv,$(UV))
	@echo "Installing Kade into $(VENV)."
	@$(INSTALL) --editable '.[discord]'
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(VENV)/.made $(filter .uv/bin/uv,$(UV))
	@echo "Installing Kade and its test tools into $(VENV)."
	@$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.run
