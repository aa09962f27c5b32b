# The xclbin, with Vitis, and the test bench of the HLS kernels, without.

PLATFORM ?= xilinx_u55c_gen3x16_xdma_3_202210_1
FREQ := $(or $(FREQ),$(patsubst assumed=%,%,$(call declared,profiles,clock_mhz)))
PROTOCOL_VERSION = $(patsubst =%,%,$(filter =%,$(call declared,protocol,version)))

# build/hw and build/hw_emu hold the xclbins. What Vitis leaves on the way is in folders below them.
VITIS_OUT ?= $(BUILD)
DESIGN := $(CURVE)_$(PROFILE)
VITIS_WORK := $(DESIGN)_$(FREQ)MHz_$(basename $(notdir $(PLATFORM)))
HW_WORK := $(VITIS_OUT)/hw/$(VITIS_WORK)
HW_EMU_WORK := $(VITIS_OUT)/hw_emu/$(VITIS_WORK)

# Checked before anything is set up, so that a missing tool is the only message.
ifneq ($(filter hw hw_emu,$(MAKECMDGOALS)),)
VITIS_TOOLS := v++ vivado xclbinutil $(if $(filter hw_emu,$(MAKECMDGOALS)),emconfigutil)
MISSING_TOOLS := $(strip $(foreach tool,$(VITIS_TOOLS),$(if $(shell command -v $(tool)),,$(tool))))
ifneq ($(MISSING_TOOLS),)
$(error not on PATH: $(MISSING_TOOLS). Source Vitis's settings64.sh and XRT's setup.sh)
else ifneq ($(shell echo '$(FREQ)' | grep -cE '^[1-9][0-9]{1,2}$$'),1)
$(error FREQ is a whole number of MHz, not $(FREQ))
endif
endif

.PHONY: hw hw_emu debug-report csim
# hw, hw_emu and debug-report do not need the host, which Vitis's machine may be too old to build.
# The host looks beside its plugins when no xclbin is named, even if it is built later.
hw: $(HW_WORK)/card.xclbin ## Build the xclbin with Vitis, for CURVE, PROFILE, PLATFORM and FREQ
	cp $< $(VITIS_OUT)/hw/$(DESIGN).xclbin
	mkdir -p $(PLUGIN_DIR)
	ln -sf $(VITIS_OUT)/hw/$(DESIGN).xclbin $(PLUGIN_DIR)/
	@cat $(HW_WORK)/summary.txt

hw_emu: $(HW_EMU_WORK)/card.xclbin ## The same, for Vitis's hardware emulation
	cp $< $(VITIS_OUT)/hw_emu/$(DESIGN).xclbin
	emconfigutil --platform $(PLATFORM) --od $(VITIS_OUT)/hw_emu

debug-report: ## Gather the logs of a failed build and a self-test with SELFTEST_FLAGS in one file
	@scripts/debug-report $(VITIS_OUT)/debug-report.tar.gz $(VITIS_OUT) $(SELFTEST_FLAGS)

VITIS_SCRIPTS := $(notdir $(wildcard scripts/vitis/*.tcl))

# Every rule below runs in a work folder, whose parent is named after Vitis's target.
VPP = cd $(@D) && v++ --target $(notdir $(patsubst %/,%,$(dir $(@D)))) \
  --platform $(or $(abspath $(wildcard $(PLATFORM))),$(PLATFORM)) --save-temps
VITIS_HOOKS = --vivado.prop run.impl_1.STEPS.OPT_DESIGN.TCL.PRE=$(@D)/floorplan.tcl \
  --vivado.prop run.impl_1.STEPS.PLACE_DESIGN.TCL.POST=$(@D)/placed.tcl \
  --vivado.prop run.impl_1.STEPS.ROUTE_DESIGN.TCL.POST=$(@D)/report.tcl

define vitis_rules
# The generator leaves an unchanged file alone, so an edit elsewhere does not cost hours.
$1/.generated: $(PLATFORM_SOURCES) $(wildcard rtl/*.f) | $(NEW_PYTHON)
	$(NEW_PYTHON) -E scripts/generate.py card $1 --curve $(CURVE) --profile $(PROFILE)
	touch $$@
$(addprefix $1/,settings.tcl msm.v curve_pkg.sv protocol_pkg.sv card_curve.hpp protocol.hpp): \
  $1/.generated ;

# Vivado runs a hook from a folder of its own, so each script carries its settings.
$(VITIS_SCRIPTS:%=$1/%): $1/%: $1/settings.tcl scripts/vitis/%
	cat $$^ > $$@

$(HLS_KERNELS:%=$1/%.xo): $1/%.xo: hls/%.cpp $(wildcard hls/*.hpp) $1/card_curve.hpp $1/protocol.hpp
	$$(VPP) --compile --kernel $$* --hls.clock $(FREQ)000000:$$* -I$(CURDIR)/hls -I$1 \
	  --output $$@ $(CURDIR)/$$<

$1/msm.xo: $(addprefix $1/,package_kernel.tcl msm.v curve_pkg.sv protocol_pkg.sv) $(RTL_SOURCES)
	cd $1 && vivado -mode batch -source $$<

$1/linked.xclbin: $(HLS_KERNELS:%=$1/%.xo) $1/msm.xo $(VITIS_SCRIPTS:%=$1/%) $(wildcard connectivity/*.cfg)
	@rm -f $1/summary.txt $1/*.rpt
	$$(VPP) --link --kernel_frequency $(FREQ) --config $(CURDIR)/connectivity/kernels.cfg $2 \
	  --output $$@ $$(filter %.xo,$$^) || { cat $1/summary.txt 2>/dev/null; false; }

$1/packaged.xclbin: $1/linked.xclbin
	$$(VPP) --package --package.out_dir $1/package --output $$@ $$<

$1/card.xclbin: $1/packaged.xclbin
	xclbinutil --force --input $$< --output $$@ --key-value USER:optimsm_curve:$(CURVE) \
	  --key-value USER:optimsm_profile:$(PROFILE) --key-value USER:optimsm_protocol:$$(PROTOCOL_VERSION)
endef
$(eval $(call vitis_rules,$(HW_WORK),--config $(CURDIR)/connectivity/implementation.cfg $$(VITIS_HOOKS)))
$(eval $(call vitis_rules,$(HW_EMU_WORK)))

csim: venv ## Run the test bench of the HLS kernels with g++, on every card curve
	$(PYTEST) tests/hls

# sim.mk is read after this file, so its variables are expanded late.
.SECONDEXPANSION:
.PRECIOUS: $(BUILD)/csim/bench.o
$(BUILD)/csim/%/bench: $(BUILD)/csim/bench.o $$(SIM)/common/hls/clock.o \
    $$(addprefix $$(SIM)/hls/$$*/,$(HLS_KERNELS:=.o))
	@mkdir -p $(@D)
	@$(CXX) -o $@ $^

$(BUILD)/csim/bench.o: tests/hls/bench.cpp $(HLS_HEADERS) $(call generated,bls12-381)/.ready \
    $(AP_TYPES)/ap_int.h
	@mkdir -p $(@D)
	@$(SIM_CXX) $(SIM_FLAGS) -O1 $(call hls_flags,bls12-381) -c $< -o $@

TIDY_SOURCES += tests/hls/bench.cpp
$(BUILD)/tidy/tests/hls/%: TIDY_FLAGS = $(CARD_TIDY_FLAGS)
