# Needs only Python 3.11+ and make. Every path is relative, so the checkout's path may hold spaces.
PYTHON ?= python3
CORES ?= all
BIN = .venv/bin
# Trust the system's certificates, as networks that inspect TLS require.
UV = UV_SYSTEM_CERTS=1 $(BIN)/uv
# A file's tests stay on one worker, so that its fixtures are built once.
PYTEST = $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(PYTEST_ARGS)
READY = .venv/.ready

.PHONY: setup demo test test-system test-lowest lint format lock benchmarks

setup: $(READY)

$(BIN)/uv:
	@$(PYTHON) envs/check_system.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock uv

# The lock pins every extra. The cluster plugins stay out: where Slurm is half set up, they slow every start.
$(READY): pyproject.toml requirements.lock | $(BIN)/uv
	$(UV) pip install --quiet --compile-bytecode --python .venv --constraint requirements.lock \
		--editable '.[anndata,dev]'
	@touch $@

demo: setup
	$(BIN)/python -m snakemake --cores $(CORES)

test: setup
	$(PYTEST)

# Installs the package in several ways and starts a private Slurm; see docs/cluster.md for what that needs.
test-system: setup
	$(PYTEST) tests/system -m system

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/python -m snakemake --lint
	$(BIN)/python -m snakemake --lint --configfile config/aml.yaml
	$(BIN)/python -m snakemake --lint --configfile config/simulation.yaml

format: setup
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow

# Keeps the pins that still fit; LOCK_ARGS=--upgrade moves them all.
lock: | $(BIN)/uv
	$(UV) pip compile --quiet --universal --python-version 3.11 --all-extras --no-annotate \
		--custom-compile-command 'make lock' --output-file requirements.lock $(LOCK_ARGS) pyproject.toml

# The workflow's tests, the demo among them, on the oldest versions that pyproject.toml allows.
test-lowest: | $(BIN)/uv
	$(UV) venv --quiet --clear --python $(BIN)/python results/lowest
	$(UV) pip install --quiet --python results/lowest --resolution lowest-direct --editable '.[anndata]'
	$(UV) pip install --quiet --python results/lowest fastparquet hypothesis openpyxl pytest
	results/lowest/bin/python -m pytest tests/workflow tests/store tests/cli $(PYTEST_ARGS)

benchmarks: setup
	$(BIN)/python -m benchmarks $(BENCHMARK_ARGS)
