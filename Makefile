# `make help` lists the targets. Each one sets up what it needs, under .venv and build.

CURVE ?= bls12-381
PROFILE ?= default
PYTHON ?= python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

BUILD := $(CURDIR)/build
VENV := $(CURDIR)/.venv
PYTEST := $(VENV)/bin/pytest -q -n $(JOBS) --dist worksteal
PLATFORM_SOURCES := $(wildcard platform/*.toml scripts/codegen/*.py) scripts/generate.py

# The machines that Vitis runs on may have only an older Python, and then one is fetched.
FETCHED_PYTHON := $(BUILD)/python/bin/python3.12
NEW_PYTHON := $(or $(shell for each in $(PYTHON) python3.14 python3.13 python3.12 python3.11; do \
  $$each -E -c 'import sys, tomllib; print(sys.executable)' 2>/dev/null && break; done),$(FETCHED_PYTHON))

# The venv comes first: cocotb must not meet the Python that conda installs beside Verilator.
export PATH := $(VENV)/bin:$(BUILD)/tools/bin:$(PATH)

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.PHONY: help run build test test-full test-long clean

include $(sort $(wildcard scripts/make/*.mk))

DEMO := $(BUILD)/demo
run: sim ## Compute an MSM on the simulated card, and check it on the CPU
	@mkdir -p $(DEMO)
	@cd $(DEMO) && optimsm gen --curve $(CURVE) --size 2^12 --points points.bin --scalars scalars.bin
	@echo
	@cd $(DEMO) && optimsm msm points.bin scalars.bin --curve $(CURVE) --backend sim \
	  --profile $(PROFILE) --verify

build: venv host ## Build .venv/bin/optimsm, with every backend that builds here

test: lint build ## Run the linters, the type checker and the tests
	$(PYTEST) -m "not full and not long"

# nvcc keeps one core busy for minutes, so what else these tests need is built beside it.
test-full: build ## Run the slow checks that CI also runs
	@$(MAKE) --silent -j$(JOBS) $(SLOW_BUILDS)
	$(PYTEST) -m full

test-long: build ## Run the checks that CI leaves out, or only those in TESTS
	$(PYTEST) -m long -o faulthandler_timeout=0 $(TESTS)

clean: ## Remove everything that was built or installed
	rm -rf $(BUILD) $(VENV)

help: ## List the targets
	@grep -hE '^[a-z_ -]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | sort | expand -t 16
