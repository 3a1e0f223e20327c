PYTHON := tests/python
PYTEST := $(PYTHON) -m pytest
# Scenarios mostly wait, so more of them run at once than there are cores.
SIMULATED_JOBS ?= 6
REAL_JOBS ?= 4

.PHONY: help demo demo-keep test test-unit test-simulated test-real lint lint-rust lint-scripts build build-tests lab

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: ## Show each reconciler at work between real Kubernetes and real OpenStack
	@$(MAKE) --no-print-directory -j2 build lab
	@$(PYTHON) -m demo $(DEMO_FLAGS)

demo-keep: ## The same, then keep running until Ctrl-C, for kubectl and openstack
	@$(MAKE) --no-print-directory demo DEMO_FLAGS=--keep

test: ## Unit tests, then the scenarios on the simulator and on the real OpenStack
	@$(MAKE) --no-print-directory -j2 build-tests lab
	@$(MAKE) --no-print-directory -j1 test-unit test-simulated test-real

test-unit: ## The Rust tests
	cargo test --locked --quiet

test-simulated: build-tests ## Every scenario, on the simulator
	$(PYTEST) -n $(SIMULATED_JOBS) --dist worksteal

test-real: build-tests ## The scenarios marked `real`, on the real OpenStack
	$(PYTEST) -n $(REAL_JOBS) --dist worksteal --cloud=real -m 'real or real_only'

lint: lint-rust lint-scripts ## Formatters, linters and the type checker

lint-rust:
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings

lint-scripts:
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m ruff check
	$(PYTHON) -m mypy
	grep -rlE '^#!.*\b(ba)?sh$$' .ci tests | xargs "$$($(PYTHON) -m lab programs)/shellcheck"

build:
	cargo build --locked

# Also builds the daemon, from the same build of the dependencies as the unit tests.
build-tests:
	cargo build --locked --all-targets

lab: ## Install Kubernetes, OpenStack and the test tools into the cache
	@$(PYTHON) -m lab install
