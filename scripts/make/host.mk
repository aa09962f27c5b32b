# The host library and the Python package, installed in .venv, and clang-tidy.

HOST_BUILD := $(BUILD)/host
SITE_PACKAGES := $(VENV)/lib/$(or $(shell $(firstword $(wildcard $(VENV)/bin/python) $(NEW_PYTHON)) \
  -c 'import sys; print("python%d.%d" % sys.version_info[:2])' 2>/dev/null),$(notdir $(NEW_PYTHON)))/site-packages
HOST_LIB_DIR := $(SITE_PACKAGES)/optimsm/lib
PLUGIN_DIR := $(HOST_LIB_DIR)/plugins
HOST_INCLUDES := -Ihost/include -Ihost/src -I$(HOST_BUILD)/generated

# Folders are listed too: removing a file touches only its folder.
HOST_SOURCES := $(shell find host -mindepth 1 \
  \( $(foreach each,python/optimsm examples rust,-path host/$(each) -o) -path host/go \) -prune -o -print)
HOST_CMAKE_FLAGS ?= $(if $(shell command -v ccache),-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)

# With relative paths, the tests of installs find the same objects in the cache.
export CCACHE_BASEDIR := $(CURDIR)

.PHONY: host lint-tidy
host: $(HOST_BUILD)/.installed ## Build .venv/bin/optimsm without the simulations

# An SDK keeps the dates that its files were packed with, so each gets a stamp when it is first seen.
SDK_FILES := $(shell command -v $(or $(CUDACXX),nvcc)) $(wildcard /usr/include/uuid/uuid.h \
  $(foreach prefix,$(XILINX_XRT) /opt/xilinx/xrt /usr /usr/local,\
    $(prefix)/include/xrt/xrt_kernel.h $(prefix)/include/xrt/xrt/xrt_kernel.h))
SDK_STAMPS := $(addprefix $(HOST_BUILD)/seen,$(sort $(abspath $(SDK_FILES))))

$(SDK_STAMPS):
	@mkdir -p $(@D)
	@touch $@

$(HOST_BUILD)/.installed: $(VENV)/.ready $(HOST_SOURCES) $(PLATFORM_SOURCES) $(SDK_STAMPS)
	@echo "Compiling the host library, which takes a few minutes the first time"
	@CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) CMAKE_ARGS="$(HOST_CMAKE_FLAGS)" \
	  $(PIP_INSTALL) --no-build-isolation -C build-dir=$(HOST_BUILD) --editable .
	@touch $@

# To check more files, add them to TIDY_SOURCES and give their stamps what they need:
#     $(BUILD)/tidy/hls/%: TIDY_FLAGS = -Ihls
TIDY_SOURCES += $(shell find host $(wildcard tests/host) -name plugin -prune -o \
  \( -name '*.cpp' -o -name '*.c' \) -print)
TIDY_FLAGS = $(HOST_INCLUDES) -Ihost/rapidsnark -DOPTIMSM_VERSION='""' -isystem $(SITE_PACKAGES)/pybind11/include \
  -isystem $(shell $(VENV)/bin/python -c 'import sysconfig; print(sysconfig.get_path("include"))')

lint: lint-tidy
lint-tidy: host venv
	@$(MAKE) --silent -j$(JOBS) $(TIDY_SOURCES:%=$(BUILD)/tidy/%.ok)

$(BUILD)/tidy/%.ok: % .clang-tidy
	@mkdir -p $(@D)
	@echo clang-tidy $<
	@$(CXX) -std=c++20 $(TIDY_FLAGS) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	@clang-tidy --quiet $< -- $(if $(filter %.cpp,$<),-std=c++20) $(TIDY_FLAGS)
	@touch $@

-include $(shell find $(BUILD)/tidy -name '*.d' 2>/dev/null)
