PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# pip would take half a minute for the demo, and several for the tests.
UV := $(BIN)/uv --quiet
EXTRAS := models,bedrock,mcp,gymnasium,inspect,dask,dev
# pytest would rewrite every module of each library that happens to ship a plug-in.
PYTEST_OPTIONS := -q --disable-plugin-autoload
# uv compiles nothing, so without bytecode each process of a test would compile its imports anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint pytest pytest-verifiers bench

demo: .venv/.installed
	$(BIN)/alienbench run

# Side by side. The smaller checks give way, and so fill the time in which tests wait for a server.
test: .venv/.installed-dev
	@$(MAKE) --no-print-directory -j 2 NICE='nice -n 12' pytest lint pytest-verifiers

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(NICE) $(BIN)/mypy
	$(BIN)/lint-imports --no-logo

pytest: .venv/.installed-dev
	$(BIN)/pytest $(PYTEST_OPTIONS) -p xdist -p hypothesispytest -n auto --maxprocesses 8 --dist worksteal

pytest-verifiers: .venv-verifiers/.installed
	$(NICE) .venv-verifiers/bin/pytest $(PYTEST_OPTIONS) tests/adapters/verifiers

# One at a time, on an idle machine. All are run; the status says whether any missed its target.
bench: .venv/.installed-bench
	@missed=0; for script in $(filter-out %/measure.py,$(sort $(wildcard benchmarks/*.py))); do \
		echo "== $$script"; $(BIN)/python $$script || { echo "MISSED"; missed=1; }; \
	done; exit $$missed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "alienbench needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	$(PIP) uv

# uv does not read pip's settings, so behind a mirror it may be pip alone that works.
.venv/.installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(UV) pip install --python .venv -c constraints.txt -e '.[models]' || $(PIP) -e '.[models]'
	@touch $@

.venv/.installed-%: pyproject.toml constraints.txt | $(BIN)/uv
	$(UV) pip install --python .venv -c constraints.txt -e '.[$(EXTRAS),$*]'
	@touch $@

.venv-verifiers/.installed: pyproject.toml constraints-verifiers.txt | $(BIN)/uv
	$(UV) venv --allow-existing --python $(BIN)/python .venv-verifiers
	$(UV) pip install --python .venv-verifiers -c constraints-verifiers.txt -e '.[verifiers]' pytest
	@touch $@
