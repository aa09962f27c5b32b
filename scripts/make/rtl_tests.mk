# One block's cocotb tests, which need no host, and waveforms.

BLOCKS := $(filter-out host_coordinates,$(patsubst tests/rtl/test_%.py,%,$(wildcard tests/rtl/test_*.py)))
BLOCK_TESTS = $(if $(filter $(BLOCK),$(BLOCKS)),tests/rtl/test_$(BLOCK).py,\
  $(error BLOCK is one of: $(sort $(BLOCKS))))

.PHONY: test-block waves waves-msm
test-block: venv tools ## Run the cocotb tests of BLOCK, such as fifo
	pytest -q -s $(BLOCK_TESTS)

waves: venv tools ## The same, leaving waveforms in build/waves
	OPTIMSM_WAVES=$(BUILD)/waves pytest -q $(BLOCK_TESTS)
	@ls $(BUILD)/waves/*.vcd

POINTS ?= 64
waves-msm: host ## Leave the waveform of a whole simulated MSM of POINTS points in build/waves/msm.vcd
	@$(MAKE) --no-print-directory -j$(JOBS) $(SIM)/waves/liboptimsm_sim_$(CURVE)_$(PROFILE).so
	@mkdir -p $(BUILD)/waves
	@cd $(BUILD)/waves && OPTIMSM_PLUGIN_PATH=$(SIM)/waves \
	  optimsm bench --backend sim --curve $(CURVE) --profile $(PROFILE) --size $(POINTS)
	@ls $(BUILD)/waves/msm.vcd
