NAME := openstack-cloud-controller-manager
PYTHON := tests/python
PYTEST := $(PYTHON) -m pytest
# Scenarios mostly wait, so more of them run at once than there are cores.
SIMULATED_JOBS ?= 6
REAL_JOBS ?= 4
# All the scenarios marked `real` take too long for every run, so `make test` picks those marked `core`.
REAL_MARK ?= real

TARGET = $(shell rustc --print host-tuple)
STATIC_BINARY = $(or $(CARGO_TARGET_DIR),target)/$(TARGET)/release/$(NAME)
# Name a binary that is already built, to spare the optimised build.
IMAGE_BINARY ?=
IMAGE_FILES ?= target/image
CA_ROOTS ?= /etc/ssl/certs/ca-certificates.crt

.PHONY: test-peer test-install generate static image-files release test-release version rust-version advisories
.PHONY: test-install-release test-kubernetes
.PHONY: test-profiles test-traffic test-faults test-histories test-upgrade record-upgrade format-1 bench
.PHONY: help demo demo-keep test test-unit test-simulated test-real lint lint-rust lint-scripts lint-release build build-tests lab

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-21s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: ## Show each controller at work between real Kubernetes and real OpenStack
	@$(MAKE) --no-print-directory -j2 build lab
	@$(PYTHON) -m demo $(DEMO_FLAGS)

demo-keep: ## The same, then keep running until Ctrl-C, for kubectl and openstack
	@$(MAKE) --no-print-directory demo DEMO_FLAGS=--keep

test: ## Unit tests, every scenario on the simulator, and the core ones on the real OpenStack
	@$(MAKE) --no-print-directory -j2 build-tests lab
	@$(MAKE) --no-print-directory -j1 test-unit test-simulated test-real REAL_MARK=core

test-unit: ## The Rust tests
	cargo test --locked --quiet

test-simulated: build-tests ## Every scenario, on the simulator and under the chart's RBAC
	$(PYTEST) -n $(SIMULATED_JOBS) --dist worksteal --rbac=chart

test-real: build-tests ## The scenarios marked `real`, on the real OpenStack and under the Go controller's RBAC
	$(PYTEST) -n $(REAL_JOBS) --dist worksteal --cloud=real -m $(REAL_MARK)

PROFILES ?= $(shell $(PYTHON) -m simulator.profiles)
test-profiles: build-tests ## The scenarios marked `core`, on each profile (PROFILES=train picks one), and Octavia's limits
	for profile in $(PROFILES); do \
	    $(PYTEST) -n $(SIMULATED_JOBS) --dist worksteal --rbac=chart -m core --profile=$$profile || exit; \
	done
	$(PYTEST) -m exhaustive tests/scenarios/load_balancers/test_octavias_limits.py

KUBERNETES ?= 1.20.1 1.34.3
test-kubernetes: build-tests ## The scenarios marked `core`, on the oldest supported kube-apiserver and the newest
	for version in $(KUBERNETES); do \
	    OCCM_KUBERNETES=$$version $(PYTEST) -n $(SIMULATED_JOBS) --dist worksteal --rbac=chart -m core || exit; \
	done

INSTALL_TESTS := OCCM_LAB_DIR= unshare --net sh -c 'ip link set lo up && exec "$$@"' - \
	$(PYTEST) tests/install --cloud=real -v -rs
test-install: ## Needs root: the image and the chart on a real kubelet
	@tests/install/preflight
	@$(MAKE) --no-print-directory -j2 lab $(if $(IMAGE_BINARY),,static)
	OCCM_BINARY=$(or $(IMAGE_BINARY),$(STATIC_BINARY)) $(INSTALL_TESTS)

test-install-release: lab ## Needs root: dist/ goes through a registry on loopback to a real kubelet
	@tests/install/preflight
	@$(PYTHON) -m lab release-programs >/dev/null
	$(INSTALL_TESTS) -m release

test-peer: build-tests ## Swap with the Go controller at PEER=PATH, both ways: on the real OpenStack, and over two simulated regions
	@test -x "$(PEER)" || { echo "usage: make test-peer PEER=path/to/the/go/controller" >&2; exit 2; }
	OCCM_PEER=$(PEER) $(PYTEST) -n 2 --cloud=real tests/peer
	OCCM_PEER=$(PEER) $(PYTEST) -n 2 -m simulator_only tests/peer

FORMAT_1 := $(or $(CARGO_TARGET_DIR),target)/format-1
WITH_FORMAT_1 := OCCM_FORMAT_1=$(FORMAT_1)/target/debug/$(NAME) $(PYTEST) -n $(SIMULATED_JOBS) --dist worksteal
# The empty -m lifts the default selection, which leaves out the way back.
test-upgrade: build-tests format-1 ## Upgrade from format 1, built from the git history, and go back
	$(WITH_FORMAT_1) --rbac=chart -m '' tests/upgrade

record-upgrade: format-1 ## Record again what format 1 stores, for the same check in `make test`
	$(WITH_FORMAT_1) tests/upgrade/record.py

format-1:
	tests/upgrade/build-format-1 $(FORMAT_1)

TRAFFIC_MARK ?= not exhaustive
TRAFFIC := $(PYTHON) -m lab sandbox python -m pytest tests/traffic --cloud=real -v
TRAFFIC_RESULTS := $(or $(CARGO_TARGET_DIR),target)/traffic
test-traffic: build-tests ## Needs root: real packets, and the connections lost; beside the Go controller with PEER=PATH
ifdef PEER
	@test -x "$(PEER)" || { echo "usage: make test-traffic PEER=path/to/the/go/controller" >&2; exit 2; }
	OCCM_PEER=$(PEER) OCCM_TRAFFIC_RESULTS=$(TRAFFIC_RESULTS)/ours.json $(TRAFFIC)
	OCCM_PEER=$(PEER) OCCM_TRAFFIC_RESULTS=$(TRAFFIC_RESULTS)/go.json OCCM_MEASURE_PEER=1 $(TRAFFIC) -m 'not ours_only'
	$(PYTHON) -m traffic.table $(TRAFFIC_RESULTS)/ours.json $(TRAFFIC_RESULTS)/go.json
else
	@echo "The swap with the Go controller is left out, as it needs PEER=PATH."
	$(TRAFFIC) -m '$(TRAFFIC_MARK) and not peer'
endif

generate: ## Write the chart's version and README, and manifests/
	$(PYTHON) -m generated

release: ## Build dist/; IMAGE=REPOSITORY is the one that its chart and manifest name
	$(PYTHON) -m release $(if $(IMAGE),--image=$(IMAGE))

test-release: ## Run the binaries in dist/, also under QEMU, and the one from `cargo install --git`
	$(PYTEST) -m release tests/shipped -v

version:
	@sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml

rust-version:
	@sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml

static: ## Build the optimised static binary
	RUSTFLAGS='-C target-feature=+crt-static' cargo build --locked --release --target $(TARGET)

# What the Dockerfile copies into the image.
image-files: $(if $(IMAGE_BINARY),,static)
	install -D -m 755 $(or $(IMAGE_BINARY),$(STATIC_BINARY)) $(IMAGE_FILES)/root/usr/local/bin/$(NAME)
	install -D -m 644 $(CA_ROOTS) $(IMAGE_FILES)/root/etc/ssl/certs/ca-certificates.crt
	install -d $(IMAGE_FILES)/link
	ln -sf /usr/local/bin/$(NAME) $(IMAGE_FILES)/link/$(NAME)

test-faults: build-tests ## The long fault scenarios: a crash at each write in turn, long outages
	$(PYTEST) -n $(SIMULATED_JOBS) --dist worksteal -m exhaustive tests/faults

SEEDS ?= 1-300
test-histories: build-tests ## Random histories; SEEDS=17 repeats one
	OCCM_SEEDS=$(SEEDS) $(PYTEST) -n $(SIMULATED_JOBS) --dist worksteal tests/faults/test_histories.py

WORKLOADS ?= simulated large neighbour real clouds soak
bench: static ## Measure, beside the Go controller with GO=PATH, and update docs/explanation/benchmark.md
	OCCM_BINARY=$(STATIC_BINARY) $(PYTHON) -m bench $(WORKLOADS) --record $(if $(GO),--go $(GO)) $(BENCH_FLAGS)

lint: lint-rust lint-scripts lint-release ## Formatters, linters, the type checker and the rules on dependencies

lint-rust:
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings

lint-scripts:
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m ruff check
	$(PYTHON) -m mypy
	grep -rlE '^#!.*\b(ba)?sh$$' .ci tests | xargs "$$($(PYTHON) -m lab programs)/shellcheck"

CHECKERS = $(shell $(PYTHON) -m lab checkers)
lint-release:
	$(CHECKERS)/cargo-deny --locked check licenses sources bans
	$(CHECKERS)/actionlint -shellcheck "$$($(PYTHON) -m lab programs)/shellcheck" .github/workflows/*.yml

advisories: ## Check the dependencies for known flaws; needs the network
	$(CHECKERS)/cargo-deny --locked check advisories

build:
	cargo build --locked

# Also builds the daemon, from the same build of the dependencies as the unit tests.
build-tests:
	cargo build --locked --all-targets

lab: ## Install Kubernetes, OpenStack and the test tools into the cache
	@$(PYTHON) -m lab install
