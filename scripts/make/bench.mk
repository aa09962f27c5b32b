# The report in docs/performance.md. A peer takes part if its compiler is installed.

BENCH := $(BUILD)/bench
BENCH_PEERS := $(if $(shell command -v go),$(BENCH)/gnark-peer) \
  $(if $(shell command -v cargo),$(BENCH)/rust/release/rust-peers)

# Public files that the repository does not hold.
KZG_SETUP ?= $(wildcard ../shared/vectors/kzg/trusted_setup.txt)
WITNESS ?= $(wildcard ../shared/vectors/witness/sha256.wtns)

# The CPU's sections need no simulated card.
BENCH_SECTIONS = $(or $(SECTIONS),all peers vectors)
BENCH_NEEDS = $(if $(filter-out peers bn254 vectors kzg,$(BENCH_SECTIONS)),build,host) \
  $(if $(filter peers bn254,$(BENCH_SECTIONS)),$(BENCH_PEERS)) \
  $(if $(filter vectors,$(BENCH_SECTIONS)),$(BENCH)/vectors)

.PHONY: bench
bench: $(BENCH_NEEDS) ## Write docs/performance.md with its plots, or only SECTIONS of it
	PYTHONPATH=scripts python -m bench $(BENCH) $(SECTIONS) $(KZG_SETUP:%=--kzg-setup %) \
	  $(WITNESS:%=--witness %) $(BASELINE:%=--baseline %) $(BENCH_FLAGS)

$(BENCH)/vectors: scripts/bench/vectors.cpp $(BUILD)/host/.installed
	@mkdir -p $(@D)
	$(CXX) -std=c++20 -O2 -fno-tree-slp-vectorize $(HOST_INCLUDES) $< -L$(HOST_LIB_DIR) \
	  -Wl,-rpath,$(HOST_LIB_DIR) -loptimsm -o $@

$(BENCH)/gnark-peer: $(wildcard scripts/bench/go/*)
	go build -C scripts/bench/go -buildvcs=false -o $@ .

$(BENCH)/rust/release/rust-peers: scripts/bench/rust/Cargo.toml scripts/bench/rust/src/main.rs
	RUSTFLAGS="-C target-cpu=native" cargo build --quiet --release --jobs $(JOBS) \
	  --manifest-path $< --target-dir $(BENCH)/rust
