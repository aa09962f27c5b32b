# The simulated cards. Each is one plugin, liboptimsm_BACKEND_CURVE_PROFILE.so.

SIM := $(BUILD)/sim
SIM_CXX := $(shell command -v ccache) $(CXX)
SIM_FLAGS := -std=c++20 -O2 -fPIC -fvisibility=hidden -Wall -Wextra -Isim/card -Ihost/src
# ap_int.h leaves a value unset on purpose, which GCC warns of once it is inlined.
SIM_FLAGS += -Wno-maybe-uninitialized -Wno-uninitialized
# wiping_delete.cpp needs the sizes, which Clang before 19 passes only on request.
SIM_FLAGS += -fsized-deallocation
SIM_HEADERS := $(HLS_HEADERS) $(wildcard sim/card/*.hpp) host/src/backends/plugin.hpp \
  host/src/support/secret.hpp \
  $(addprefix host/src/backends/fpga/,card.hpp card_status.hpp rack.hpp)

# $(call twin_sources,CURVE) and $(call exact_sources,CURVE) are the whole kernel, for Verilator.
# They read a generated file, so they belong in recipes.
form_of = $(shell cat $(call generated,$1)/form)
kernel_sources = $(call generated_sv,$1) $(addprefix -F $(CURDIR)/,$2 rtl/sources.f)
twin_sources = $(call kernel_sources,$1,sim/twin/$(call form_of,$1).f)
exact_sources = $(call kernel_sources,$1,rtl/$(call form_of,$1).f sim/exact.f)

# Written out word by word and in one function, the wide registers take GCC minutes.
VERILATOR_FLAGS := -O3 --x-assign fast --x-initial fast --expand-limit 2 --output-split-cfuncs 1000
VERILATOR_FLAGS.sim = $(call twin_sources,$1) -MAKEFLAGS OPT_FAST=-O2
VERILATOR_FLAGS.sim-exact = $(call exact_sources,$1) --hierarchical -MAKEFLAGS OPT_FAST=-O1
# The coordinates would be nearly all of a waveform.
VERILATOR_FLAGS.waves = $(call twin_sources,$1) --trace-vcd --trace-structs --trace-max-width 64 \
  -MAKEFLAGS OPT_FAST=-O0
SIM_RTL_SOURCES := $(RTL_SOURCES) $(wildcard sim/*.f sim/*.vlt sim/twin/* sim/models/*)
UPSETS := $(CURDIR)/sim/card/upsets.vlt $(CURDIR)/sim/card/upsets.sv

sim_plugin = $(PLUGIN_DIR)/liboptimsm_$1.so
SIM_VARIANTS := $(CARD_CURVES:%=sim_%_default) $(addprefix sim_bls12-381_,small large paper) \
  sim-exact_bls12-381_default

.PHONY: sim sim-exact sim-all
build: sim-all
# A simulated card links nothing of the host, so the two are built side by side.
sim sim-exact: $(VENV)/.ready ## Build that simulated card for CURVE and PROFILE
	@$(MAKE) --no-print-directory -j$(JOBS) host $(call sim_plugin,$@_$(CURVE)_$(PROFILE))

sim-all: $(VENV)/.ready
	@$(MAKE) --no-print-directory -j$(JOBS) host $(foreach each,$(SIM_VARIANTS),$(call sim_plugin,$(each)))

# $(call board_parts,VARIANT) is everything that a sim::Board links.
board_parts = $(addprefix $(SIM)/common/,card/board.o card/faults.o card/wiping_delete.o hls/clock.o) \
  $(HLS_KERNELS:%=$(SIM)/hls/$(call curve_of,$1)/%.o) $(SIM)/rtl/$1/model.o sim/exports.map

.SECONDEXPANSION:
.PRECIOUS: $(SIM)/common/%.o $(SIM)/hls/%.o $(SIM)/rtl/%/model.o

define link_board
@mkdir -p $(@D)
@$(CXX) -shared -Wl,-z,defs -Wl,--version-script=$(filter %.map,$^) -o $@ $(filter %.o,$^) \
  -pthread -latomic
endef

$(PLUGIN_DIR)/liboptimsm_sim%.so: $(SIM)/common/card/simulated_card.o $$(call board_parts,sim$$*)
	$(link_board)

# The same card, but it writes a waveform. `make waves-msm` puts it before the others.
$(SIM)/waves/liboptimsm_sim_%.so: $(SIM)/common/card/simulated_card.o $$(call board_parts,waves_$$*)
	$(link_board)

# These use nothing of a curve, so any one's constants will do.
$(SIM)/common/%.o: sim/%.cpp $(SIM_HEADERS) $(call generated,bls12-381)/.ready $(AP_TYPES)/ap_int.h
	@mkdir -p $(@D)
	@$(SIM_CXX) $(SIM_FLAGS) $(call hls_flags,bls12-381) -c $< -o $@

$(SIM)/hls/%.o: hls/$$(*F).cpp $(HLS_HEADERS) $$(call generated,$$(*D))/.ready $(AP_TYPES)/ap_int.h
	@mkdir -p $(@D)
	@$(SIM_CXX) $(SIM_FLAGS) $(call hls_flags,$(*D)) -c $< -o $@

$(SIM)/rtl/%/model.o: $(SIM_RTL_SOURCES) $(UPSETS) \
    $(addprefix sim/card/,rtl_kernel.cpp rtl_kernel.hpp faults.hpp) \
    $$(call generated,$$(call curve_of,$$*))/.ready | tools
	@echo "Compiling the RTL of $* with Verilator"
	@mkdir -p $(@D)
	+@verilator --cc --build --quiet $(VERILATOR_FLAGS) --Mdir $(@D) \
	  -CFLAGS "-fPIC -I$(call generated,$(call curve_of,$*))" \
	  -MAKEFLAGS "--silent --no-print-directory OBJCACHE=$(shell command -v ccache)" \
	  $(call VERILATOR_FLAGS.$(firstword $(subst _, ,$*)),$(call curve_of,$*)) \
	  $(UPSETS) $(CURDIR)/sim/card/rtl_kernel.cpp --top-module msm_kernel $(call profile_flag,$*) \
	  >$(@D)/verilator.log
	@$(LD) -r -o $@ $(@D)/rtl_kernel.o --start-group $$(find $(@D) -name 'lib*.a') --end-group

TIDY_SOURCES += $(wildcard hls/*.cpp sim/hls/*.cpp sim/card/*.cpp)
lint-tidy: $(SIM)/rtl/sim_bls12-381_default/model.o $(AP_TYPES)/ap_int.h
CARD_TIDY_FLAGS = -Ihost/src \
  $(call hls_flags,bls12-381) -isystem $(SIM)/rtl/sim_bls12-381_default \
  $(addprefix -isystem $(shell PATH="$(PATH)" verilator --getenv VERILATOR_ROOT)/,include include/vltstd)
$(BUILD)/tidy/hls/%: TIDY_FLAGS = $(CARD_TIDY_FLAGS)
$(BUILD)/tidy/sim/%: TIDY_FLAGS = $(CARD_TIDY_FLAGS)

# Each twin is checked with the constants of a curve of its form.
TIDY_SOURCES += $(wildcard sim/twin/*.cpp)
lint-tidy: $(call generated,bn254)/.ready $(call generated,bls12-377)/.ready
$(BUILD)/tidy/sim/twin/tower%: TIDY_FLAGS = -I$(call generated,bn254)
$(BUILD)/tidy/sim/twin/integer%: TIDY_FLAGS = -I$(call generated,bls12-377)

# The kernel is linted with the twins. This covers the real arithmetic of each form. A block alone
# leaves parameters of the packages unused, so that warning is off.
ARITHMETIC_LINTS := $(CARD_CURVES:=+ec_adder) $(CARD_CURVES:=+ec_prepare)
$(BUILD)/lint-arithmetic/bn254+% $(BUILD)/lint-arithmetic/bls12-381+%: LINT_SETTINGS = "-GHasG2=1'b1"

.PHONY: lint-arithmetic
lint: lint-arithmetic
lint-arithmetic: $(ARITHMETIC_LINTS:%=$(BUILD)/lint-arithmetic/%.ok)

$(BUILD)/lint-arithmetic/%.ok: $(SIM_RTL_SOURCES) $$(call generated,$$(firstword $$(subst +, ,$$*)))/.ready | tools
	@mkdir -p $(@D)
	verilator --lint-only --quiet -Wall -Wno-UNUSEDPARAM rtl/lint.vlt $(LINT_SETTINGS) \
	  $(call exact_sources,$(firstword $(subst +, ,$*))) --top-module $(lastword $(subst +, ,$*))
	@touch $@
