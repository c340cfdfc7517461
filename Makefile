PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# pip leaves an editable install uncompiled, which slows every start where Python may not write bytecode.
COMPILE := $(BIN)/python -m compileall -q saywhy bot worker training

.PHONY: run test lint benchmark model lock

# Pass options to `saywhy serve` as in: make run ARGS="--port 9000"
run: .venv/.product
	$(BIN)/saywhy serve $(ARGS)

test: .venv/.everything
	tests/prerequisites.sh
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/.everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Choose benchmarks as in: make benchmark ARGS="hook ranges"
benchmark: .venv/.everything
	tests/prerequisites.sh
	$(BIN)/python -m benchmarks $(ARGS)

# Fetches the corpus and trains the shipped model again, into runs/saywhy.
model: .venv/.everything
	PATH="$(CURDIR)/$(BIN):$$PATH" training/reproduce.sh

# Rewrites the lock after a change to pyproject.toml. Versions that still fit are kept.
lock: .venv/.everything
	$(BIN)/uv pip compile --quiet --universal --no-annotate --custom-compile-command "make lock" \
		--extra train --group dev --output-file requirements.txt pyproject.toml

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "saywhy needs Python 3.11 or later: set PYTHON")'
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing saywhy into .venv"
	$(PIP) --constraint requirements.txt --editable .
	$(COMPILE)
	@touch $@

.venv/.everything: pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing saywhy, its train extra and the test tools into .venv"
	$(PIP) --no-deps --requirement requirements.txt --editable .
	$(COMPILE)
	@touch $@ .venv/.product
