PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PORTS := rp2 esp32
STUBS_VERSION := 1.29.*

.PHONY: setup demo test flash emulate lint types verify verify-full bench mutate clean
.PHONY: app test-app bench-app lint-app types-app

setup: $(VENV)/ready

$(VENV)/ready: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "radfan needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: setup
	mkdir -p build
	$(BIN)/radfan sim landrover-v8 heat-soak --report build/heat-soak.html

test: setup
	$(BIN)/pytest -q -n auto

# With no arguments it builds the page. With one, it runs that script of package.json.
APP := cd tools/app && ../../$(BIN)/python -m scripts.build

app: setup
	$(APP)

test-app: app
	$(BIN)/pytest -q -n 2 host_tests/app

bench-app: app
	$(BIN)/python -m radfan_proof.app_benchmark

lint-app: setup
	$(APP) lint

types-app: setup
	$(APP) types

CONFIG ?= fans.toml

flash: setup
	$(BIN)/radfan flash $(CONFIG) $(if $(PORT),--port $(PORT))

emulate: setup
	@test -n "$(UF2)" || { echo "Name a MicroPython image for a Pico: make emulate UF2=RPI_PICO.uf2"; exit 1; }
	$(BIN)/pip install --quiet --editable '.[dev,emulate]'
	$(BIN)/python -m radfan_proof.emulate "$(UF2)"

SEED ?= 0

verify: setup
	$(BIN)/pytest -q -n auto -m long
	$(BIN)/python -m radfan_proof.verify --seed $(SEED)

verify-full: setup
	$(BIN)/pytest -q -n auto -m long
	$(BIN)/python -m radfan_proof.verify --full --seed $(SEED)

bench: setup
	$(BIN)/python -m radfan_proof.benchmark

mutate: setup
	$(BIN)/pip install --quiet --editable '.[dev,mutate]'
	$(BIN)/python -m radfan_proof.mutate

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: setup $(PORTS:%=types-%)
	$(BIN)/mypy

# Each port is checked against its own stubs, without the other's file.
types-%: $(VENV)/stubs/%
	MYPYPATH=$< $(BIN)/mypy --config-file firmware/mypy.ini --custom-typeshed-dir $< \
		--platform $* --cache-dir .mypy_cache/$* --exclude 'hal/$(filter-out $*,$(PORTS)).py' firmware

.PRECIOUS: $(VENV)/stubs/%
$(VENV)/stubs/%: | $(VENV)/ready
	$(BIN)/pip install --quiet --target $@ 'micropython-$*-stubs==$(STUBS_VERSION)'

clean:
	rm -rf $(VENV) build tools/app/node_modules .mypy_cache .pytest_cache .ruff_cache .hypothesis
