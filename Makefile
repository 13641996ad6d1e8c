# Needs Python 3.11 or later. Options for Snakemake go in ARGS: make ARGS="--config seed=1"
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed

.PHONY: all quick test lint test-slurm test-install bench docs

all: $(READY)
	$(BIN)/snakemake --cores all $(ARGS)

quick: $(READY)
	$(BIN)/snakemake --configfile config/quick.yaml --directory results/quick --cores all $(ARGS)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rfdual needs Python 3.11 or later: set PYTHON")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev,hpc]'
	touch $@

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test-slurm: $(READY)
	@$(BIN)/python tests/slurm/cluster.py
	unshare --net $(BIN)/pytest tests/slurm

test-install: $(READY)
	$(BIN)/pytest tests/install

bench: $(READY)
	@set -e; for script in benchmarks/bench_*.py; do echo "== $$script"; $(BIN)/python $$script; done

docs: $(READY)
	$(BIN)/python docs/generate.py
