PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint lowest mysql

run: $(VENV)/.core
	$(BIN)/python -m pipeline corpora --format table --top 5

test: $(VENV)/.test
	$(BIN)/python -m pytest -n 2 --dist loadgroup

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# A short run of each command on the oldest versions that pyproject.toml allows.
lowest: $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(VENV)/lowest
	$(BIN)/uv pip install --quiet --python $(VENV)/lowest --resolution lowest-direct --editable ".[all]"
	$(VENV)/lowest/bin/python .ci/smoke.py

# Debian has only MariaDB. Without this, the tests of MySQL itself are skipped.
mysql: $(VENV)/mysql/bin/mysqld

$(VENV)/mysql/bin/mysqld: | $(VENV)/.core
	micromamba create --quiet --yes --prefix $(abspath $(VENV))/mysql --channel conda-forge mysql-server

$(BIN)/uv: | $(VENV)/.core
	$(BIN)/python -m pip install --quiet uv

$(VENV)/.core: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.test: $(VENV)/.core
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@

$(VENV)/.lint: $(VENV)/.test
	$(BIN)/python -m pip install --quiet --editable ".[lint]"
	touch $@
