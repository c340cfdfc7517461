PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
UV := $(BIN)/uv pip install --quiet --system-certs --compile-bytecode --python $(BIN)/python
EVERYTHING := --no-deps --requirement requirements.txt --editable .
# An editable install is left uncompiled, which slows every start where Python may not write bytecode.
COMPILE := $(BIN)/python -m compileall -q saywhy bot worker training

.PHONY: run test lint benchmark model lock prerequisites

# Pass options to `saywhy serve` as in: make run ARGS="--port 9000"
run: .venv/.product
	$(BIN)/saywhy serve $(ARGS)

# Files start in the order that tests/conftest.py gives them.
test: .venv/.everything prerequisites
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/.everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Choose benchmarks as in: make benchmark ARGS="hook ranges"
benchmark: .venv/.everything prerequisites
	$(BIN)/python -m benchmarks $(ARGS)

# Fetches the corpus and trains the shipped model again, into runs/saywhy.
model: .venv/.everything
	PATH="$(CURDIR)/$(BIN):$$PATH" training/reproduce.sh

# Rewrites the lock after a change to pyproject.toml. Versions that still fit are kept.
lock: .venv/.everything
	$(BIN)/uv pip compile --quiet --universal --no-annotate --custom-compile-command "make lock" \
		--extra train --group dev --output-file requirements.txt pyproject.toml

prerequisites:
	tests/prerequisites.sh

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "saywhy needs Python 3.11 or later: set PYTHON")'
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing saywhy into .venv"
	$(PIP) --constraint requirements.txt --editable .
	$(COMPILE)
	@touch $@

# uv is much quicker, but only pip reads pip's settings, such as a company's own package index.
.venv/.everything: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing saywhy, its train extra and the test tools into .venv"
	$(PIP) --constraint requirements.txt uv
	$(UV) $(EVERYTHING) || $(PIP) $(EVERYTHING)
	$(COMPILE)
	@touch $@ .venv/.product
