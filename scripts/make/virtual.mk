# Virtual cards under the real XRT library, for scripts/with-virtual-cards.

VIRTUAL := $(BUILD)/virtual
VIRTUAL_BOARDS ?= $(patsubst sim_%,%,$(filter sim_%,$(SIM_VARIANTS)))

# They need XRT 2.13 as Debian 12 packs it, with the archive of its hardware emulation.
XRT_ARCHIVE := $(wildcard $(shell $(CXX) -print-file-name=libxrt_hwemu.a))
XRT_GLUE := system_hwemu.cxx.o device_hwemu.cxx.o system_pcie.cpp.o device_pcie.cpp.o
XRT_FLAGS := -isystem /usr/include/xrt

.PHONY: virtual-cards
virtual-cards: host $(VIRTUAL)/libvirtual_cards.so $(VIRTUAL_BOARDS:%=$(VIRTUAL)/boards/%.so) \
  $(VIRTUAL_BOARDS:%=$(VIRTUAL)/xclbin/%.xclbin)

VIRTUAL_OBJECTS := $(addprefix $(VIRTUAL)/objects/,shim.o virtual_card.o damage.o) \
  $(SIM)/common/card/faults.o
$(VIRTUAL)/libvirtual_cards.so: $(VIRTUAL_OBJECTS)
	@cd $(<D) && $(AR) x $(XRT_ARCHIVE) $(XRT_GLUE) && \
	  $(CXX) -shared -Wl,-z,lazy -o $@ $^ $(XRT_GLUE) -pthread -lxrt_coreutil

.PRECIOUS: $(VIRTUAL)/objects/%.o
$(VIRTUAL)/objects/%.o: sim/virtual/%.cpp $(wildcard sim/virtual/*.hpp) $(SIM_HEADERS) \
    $(call generated,bls12-381)/.ready
	$(if $(XRT_ARCHIVE),,$(error virtual cards need Debian 12's libxrt-dev and uuid-dev))
	@mkdir -p $(@D)
	@$(SIM_CXX) $(SIM_FLAGS) -O1 -fvisibility=default $(XRT_FLAGS) -I$(call generated,bls12-381) -c $< -o $@

.SECONDEXPANSION:
$(VIRTUAL)/boards/%.so: $(VIRTUAL)/objects/fabric.o $$(call board_parts,sim_$$*)
	$(link_board)

$(VIRTUAL)/xclbin/%.xclbin: connectivity/kernels.cfg $(HLS_KERNELS:%=hls/%.cpp) \
    $(wildcard sim/virtual/*.py) $(PLATFORM_SOURCES) | $(VENV)/.ready
	@mkdir -p $(@D)
	@PYTHONPATH=sim:scripts python -m virtual.xclbin $@

ifneq ($(XRT_ARCHIVE),)
test test-full test-long: virtual-cards
TIDY_SOURCES += $(wildcard sim/virtual/*.cpp host/src/backends/fpga/plugin/*.cpp)
$(BUILD)/tidy/sim/virtual/%: TIDY_FLAGS = $(CARD_TIDY_FLAGS) -Isim/card $(XRT_FLAGS)
$(BUILD)/tidy/host/src/backends/fpga/plugin/%: TIDY_FLAGS = $(HOST_INCLUDES) $(XRT_FLAGS)
endif
