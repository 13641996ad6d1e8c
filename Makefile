# Needs Python 3.11 or later. Options for Snakemake go in ARGS: make ARGS="--config seed=1"
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed

.PHONY: all quick verify test lint test-mutants test-slurm test-install test-floors bench docs site source-list

all: $(READY)
	@$(BIN)/rfdual run $(ARGS)

quick: $(READY)
	@$(BIN)/rfdual run --preset quick --directory results/quick $(ARGS)

# Recomputes every table in an empty folder, and compares it with the last commit's.
verify: $(READY)
	@set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; old=.; \
	if git ls-files --error-unmatch results/verdicts.json >/dev/null 2>&1; then \
	  old="$$scratch"; git archive HEAD results | tar -x -C "$$old"; fi; \
	$(BIN)/rfdual run tables --directory "$$scratch/new" $(ARGS) || [ $$? = 3 ]; \
	$(BIN)/rfdual compare "$$old" "$$scratch/new"

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rfdual needs Python 3.11 or later: set PYTHON")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev,docs,hpc]'
	touch $@

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

test-mutants: $(READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup tests/mutations

test-floors: $(READY)
	@set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	sed -n 's/^  "\([a-z0-9-]*\)>=\([0-9.]*\).*/\1==\2/p' pyproject.toml > "$$scratch/floors.txt"; \
	$(PYTHON) -m venv "$$scratch/env"; \
	"$$scratch/env/bin/pip" install --quiet --constraint "$$scratch/floors.txt" --editable '.[dev]'; \
	"$$scratch/env/bin/pytest" --numprocesses auto --maxprocesses 4 --dist loadfile

test-slurm: $(READY)
	@$(BIN)/python tests/slurm/cluster.py
	unshare --net $(BIN)/pytest tests/slurm

test-install: $(READY)
	$(BIN)/pytest tests/install

bench: $(READY)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[bench]'
	@set -e; for script in benchmarks/bench_*.py; do echo "== $$script"; $(BIN)/python $$script; done

docs: $(READY)
	$(BIN)/python docs/tools/generate.py

# The files that a report's source archive holds.
source-list:
	@set -e; files=$$(git ls-files LICENSE Snakefile constraints.txt pyproject.toml config notebooks profiles src workflow); \
	test -n "$$files"; echo "$$files" > src/rfdual/report/source_files.txt

site: $(READY)
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs --doctree-dir site/.doctrees . site
