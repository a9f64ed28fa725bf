PYTHON ?= python3
NEWEST_PYTHON ?= python3.14
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: help demo test test-browser test-clients test-cluster test-dashboard test-faults bench lint format
.PHONY: test-shells test-newest site web web-check always docs install-check clean

help:
	@echo "make demo           show find, context and a caught breakage on a scratch copy of real code"
	@echo "make test           run the tests"
	@echo "make test-browser   run the tests of pages, in the Chromium on PATH or in CHROMIUM"
	@echo "make test-clients   run real agent clients from npm against a scripted model; CLIENTS picks some"
	@echo "make test-cluster   index on a real Dask scheduler and workers, on loopback"
	@echo "make test-dashboard drive every tab of the terminal dashboard"
	@echo "make test-faults    kill, starve, flood and fuzz ken; FAULTS=long runs more of each"
	@echo "make test-shells    press Tab in real bash, zsh and fish"
	@echo "make test-newest    run the tests on NEWEST_PYTHON too, by default python3.14"
	@echo "make bench          time ken on generated code, or on a copy of CHECKOUT; see docs/speed.md"
	@echo "make lint           run ruff, strict mypy, and ken on itself"
	@echo "make format         apply ruff's fixes and formatting"
	@echo "make web            format the front end in web/, and build it into the package; needs Node.js 20"
	@echo "make web-check      lint and type-check the front end, and fail if the built files are out of date"
	@echo "make docs           rewrite the files that are generated from the table of operations"
	@echo "make site           build the manual as a static site in build/site; SITE_URL is its address"
	@echo "make install-check  install from a wheel and from a git URL, outside the checkout, and ask both"
	@echo "make clean          remove $(VENV), the agent clients and the tools' caches"

demo: $(VENV)/.package
	@$(BIN)/python scripts/demo.py

# Many tests start ken as a process. Where Python writes no bytecode, each would compile it anew.
test: $(VENV)/.test
	@$(BIN)/python -m compileall -q -x /prelude/ src
	$(BIN)/python -m pytest -q --numprocesses auto --dist worksteal

test-browser: $(VENV)/.test $(VENV)/.browser $(VENV)/.site web/node_modules/.package-lock.json
	$(BIN)/python -m pytest -q tests/browser

test-clients: $(VENV)/.test
	$(BIN)/python scripts/run_clients.py $(CLIENTS)

test-cluster: $(VENV)/.test
	$(BIN)/python -m pytest -q tests/cluster

test-dashboard: $(VENV)/.test
	$(BIN)/python -m pytest -q --numprocesses auto tests/dashboard

test-faults: $(VENV)/.test
	@$(BIN)/python -m compileall -q -x /prelude/ src
	$(BIN)/python -m pytest -q --numprocesses auto tests/faults

test-shells: $(VENV)/.test
	$(BIN)/python -m pytest -q tests/shells

test-newest:
	$(MAKE) test PYTHON=$(NEWEST_PYTHON) VENV=.venv-newest

BENCH_OPTIONS = $(if $(CHECKOUT),--checkout "$(CHECKOUT)") $(if $(FILES),--files $(FILES)) \
	$(if $(COPIES),--copies $(COPIES)) $(if $(RUNS),--runs $(RUNS)) \
	$(if $(COLD_RUNS),--cold-runs $(COLD_RUNS)) $(if $(PARTS),--parts $(PARTS))

bench: $(VENV)/.package
	@$(BIN)/python -m compileall -q -x /prelude/ src
	@$(BIN)/python benchmarks/speed/bench.py $(BENCH_OPTIONS)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	for system in darwin win32; do \
		$(BIN)/mypy --platform $$system --cache-dir .mypy_cache/$$system src/codeken/core/platforms || exit; \
	done
	$(BIN)/ken check --sweep

format: $(VENV)/.lint
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

web: web/.generated/api.d.ts
	cd web && npm run --silent format && npm run --silent build

web-check: web/.generated/api.d.ts
	cd web && npm run --silent check && npm run --silent build -- --check

docs: $(VENV)/.test
	$(BIN)/python scripts/generate.py
	$(BIN)/python scripts/public_surface.py

site: $(VENV)/.site
	$(BIN)/python scripts/build_site.py $(SITE_URL)

install-check: $(VENV)/.package
	$(BIN)/python scripts/check_install.py $(REPOSITORY)

clean:
	rm -rf $(VENV) .venv-newest build web/node_modules web/.generated .clients .mypy_cache .pytest_cache .ruff_cache

web/node_modules/.package-lock.json: web/package-lock.json
	cd web && npm ci --silent --ignore-scripts

web/.generated/api.d.ts: $(VENV)/.test web/node_modules/.package-lock.json always
	@mkdir -p $(@D)
	@$(BIN)/python scripts/describe_api.py > $(@D)/api.json
	@cd web && npx openapi-typescript .generated/api.json --output .generated/api.d.ts > /dev/null

always:

$(VENV)/.package: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"codeken needs Python 3.11 or later; name one, as in: make demo PYTHON=python3.12")'
	@echo "Installing codeken in $(VENV) ..."
	@$(PYTHON) -m venv $(VENV)
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.browser $(VENV)/.site: $(VENV)/.%: $(VENV)/.package
	@echo "Installing the $* tools in $(VENV) ..."
	@$(INSTALL) --editable ".[$*]"
	@touch $@
