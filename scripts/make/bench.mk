# The report in docs/performance.md. A peer takes part if its compiler is installed.

BENCH := $(BUILD)/bench
BENCH_PEERS := $(if $(shell command -v go),$(BENCH)/gnark-peer) \
  $(if $(shell command -v cargo),$(BENCH)/rust/release/rust-peers)

# Public files that the repository does not hold.
KZG_SETUP ?= $(wildcard ../shared/vectors/kzg/trusted_setup.txt)
WITNESS ?= $(wildcard ../shared/vectors/witness/sha256.wtns)

# $(call for_sections,NAMES,FILES) is the files, if any of those sections is to be measured.
for_sections = $(if $(filter all $1,$(or $(SECTIONS),all)),$2)
BENCH_NEEDS = venv host \
  $(call for_sections,sizes kinds activity cards budgets simulator stages serving whole,build) \
  $(call for_sections,g2-sizes,$(call sim_plugin,sim_bls12-381_default)) \
  $(call for_sections,whole,$(BENCH)/whole) \
  $(call for_sections,stages serving,$(BENCH)/replaying/liboptimsm_xrt.so) \
  $(call for_sections,bn254-sizes bn254-kinds bn254-cards,$(call sim_plugin,sim_bn254_default)) \
  $(call for_sections,conversion,$(BENCH)/conversion) \
  $(call for_sections,peers avx2 bn254 g2 bindings,$(BENCH_PEERS)) \
  $(call for_sections,bindings,$(BENCH)/c-caller) \
  $(call for_sections,gnark,$(BENCH)/gnark-prover) \
  $(call for_sections,vectors,$(BENCH)/vectors) \
  $(call for_sections,kernels,$(NVCC) $(CUOBJDUMP)) \
  $(call for_sections,quotient,$(BENCH)/quotient) \
  $(call for_sections,proofs stages quotient keys serving,$(SNARKJS) $(CIRCOM)) \
  $(call for_sections,proofs,$(if $(shell command -v cargo),$(BENCH)/provers/release/rust-provers))
WITH_LIBRARY = PKG_CONFIG_PATH=$(HOST_LIB_DIR)/pkgconfig LD_LIBRARY_PATH=$(HOST_LIB_DIR)
LINK_LIBRARY = -L$(HOST_LIB_DIR) -Wl,-rpath,$(HOST_LIB_DIR) -loptimsm
CARGO_BUILD = RUSTFLAGS="-C target-cpu=native" cargo build --quiet --release --jobs $(JOBS)

.PHONY: bench
.SECONDEXPANSION:
bench: $$(BENCH_NEEDS) ## Write docs/performance.md with its plots, or only SECTIONS of it
	$(WITH_LIBRARY) PYTHONPATH=scripts:sim python -m bench $(BENCH) $(SECTIONS) \
	  $(KZG_SETUP:%=--kzg-setup %) $(WITNESS:%=--witness %) $(RAPIDSNARK:%=--rapidsnark %) \
	  $(BENCH_FLAGS)

$(BENCH)/whole: scripts/bench/paced_card.hpp
$(addprefix $(BENCH)/,vectors conversion whole quotient): $(BENCH)/%: scripts/bench/%.cpp \
    $(BUILD)/host/.installed
	@mkdir -p $(@D)
	$(CXX) -std=c++20 -pthread -O2 -fno-tree-slp-vectorize $(HOST_INCLUDES) $< $(LINK_LIBRARY) -o $@

$(BENCH)/replaying/liboptimsm_xrt.so: $(addprefix scripts/bench/,replaying_card.cpp paced_card.hpp) \
    $(BUILD)/host/.installed
	@mkdir -p $(@D)
	$(CXX) -std=c++20 -pthread -O2 -shared -fPIC $(HOST_INCLUDES) $< $(LINK_LIBRARY) -o $@

$(BENCH)/c-caller: scripts/bench/caller.c | host
	@mkdir -p $(@D)
	$(CC) -O2 -Ihost/include $< $(LINK_LIBRARY) -o $@

$(addprefix $(BENCH)/,gnark-peer gnark-prover): $(shell find scripts/bench/go host/go -type f) | host
	$(WITH_LIBRARY) go build -C scripts/bench/go -buildvcs=false -o $@ ./$(@F)

$(BENCH)/rust/release/rust-peers: scripts/bench/rust/Cargo.toml \
    $(wildcard scripts/bench/rust/src/* host/rust/src/*) | host
	$(WITH_LIBRARY) $(CARGO_BUILD) --manifest-path $< --target-dir $(BENCH)/rust

$(BENCH)/provers/release/rust-provers: $(addprefix scripts/bench/provers/,Cargo.toml src/main.rs)
	$(CARGO_BUILD) --manifest-path $< --target-dir $(BENCH)/provers

TIDY_SOURCES += $(wildcard scripts/bench/*.cpp) scripts/bench/caller.c
