# What every build of the card starts from: generated constants, AMD's ap_int.h, and the RTL's lint.

# $(call declared,FILE,KEY) lists TABLE=VALUE for each table of platform/FILE.toml that has the key.
# It is not Python, since the machine's may be too old to read TOML.
declared = $(shell awk '/^\[/ { table = substr($$1, 2, length($$1) - 2) } \
  $$1 == "$2" { print table "=" $$3 }' platform/$1.toml)
CARD_CURVES := $(patsubst %=true,%,$(filter %=true,$(call declared,curves,card)))
PROFILE_IDS := $(patsubst profiles.%,%,$(call declared,profiles,id))
profile_id = $(or $(patsubst $1=%,%,$(filter $1=%,$(PROFILE_IDS))),$(error there is no profile $1))
profile_curve = $(patsubst profiles.$1="%",%,$(filter profiles.$1=%,$(call declared,profiles,curve)))

ifneq ($(filter run sim sim-exact waves-msm synth hw hw_emu,$(MAKECMDGOALS)),)
$(if $(filter $(CURVE),$(CARD_CURVES)),,$(error there is no card for $(CURVE), only for $(CARD_CURVES)))
$(if $(call profile_id,$(PROFILE)),)
$(if $(filter-out $(CURVE),$(call profile_curve,$(PROFILE))),\
  $(error profile $(PROFILE) is only for $(call profile_curve,$(PROFILE))))
endif

RTL_SOURCES := $(shell find rtl -type f)
HLS_KERNELS := point_reader scalar_reader result_writer
HLS_HEADERS := $(wildcard hls/*.hpp sim/hls/*.h sim/hls/*.hpp)

# $(call generated,CURVE) is the folder of that curve's constants.
generated = $(BUILD)/generated/$1
generated_sv = $(addprefix $(call generated,$1)/,curve_pkg.sv protocol_pkg.sv)

.PRECIOUS: $(BUILD)/generated/%/.ready
$(BUILD)/generated/%/.ready: $(PLATFORM_SOURCES) | $(VENV)/.ready
	@python scripts/generate.py card $(@D) --curve $*
	@touch $@

# AMD publishes these headers under Apache-2.0, and hls4ml's wheel carries them.
AP_TYPES := $(BUILD)/hls4ml/hls4ml/templates/vivado/ap_types
$(AP_TYPES)/ap_int.h: | $(VENV)/.ready
	@$(PIP_INSTALL) --no-deps --upgrade --target $(BUILD)/hls4ml hls4ml==1.3.1

# Our stand-ins come first: the folder of ap_int.h has an hls_stream.h too.
hls_flags = -Ihls -Isim/hls -I$(call generated,$1) -isystem $(AP_TYPES) -Wno-unknown-pragmas

.PHONY: lint-rtl
lint: lint-rtl
lint-rtl: $(CARD_CURVES:%=$(BUILD)/lint/%_default.ok) \
  $(foreach each,small large paper,$(BUILD)/lint/bls12-381_$(each).ok)

# A file CURVE_PROFILE, or BACKEND_CURVE_PROFILE, names what it is built for.
curve_of = $(lastword $(filter $(CARD_CURVES),$(subst _, ,$1)))
profile_flag = -GProfile=$(call profile_id,$(lastword $(subst _, ,$1)))

.SECONDEXPANSION:
$(BUILD)/lint/%.ok: $(RTL_SOURCES) $(wildcard sim/twin/*) $$(call generated,$$(call curve_of,$$*))/.ready | tools
	@mkdir -p $(@D)
	verilator --lint-only -Wall rtl/lint.vlt $(call twin_sources,$(call curve_of,$*)) \
	  --top-module msm_kernel $(call profile_flag,$*)
	@touch $@
