# One block's cocotb tests, which need no host.

BLOCKS := $(filter-out host_coordinates,$(patsubst tests/rtl/test_%.py,%,$(wildcard tests/rtl/test_*.py)))
BLOCK_TESTS = $(if $(filter $(BLOCK),$(BLOCKS)),tests/rtl/test_$(BLOCK).py,\
  $(error BLOCK is one of: $(sort $(BLOCKS))))

.PHONY: test-block waves
test-block: venv tools ## Run the cocotb tests of BLOCK, such as fifo
	pytest -q -s $(BLOCK_TESTS)

waves: venv tools ## The same, leaving waveforms in build/waves
	OPTIMSM_WAVES=$(BUILD)/waves pytest -q $(BLOCK_TESTS)
	@ls $(BUILD)/waves/*.vcd
