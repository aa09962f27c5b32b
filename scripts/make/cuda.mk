# The CUDA backend and its emulation. `make host` builds the backend too, if nvcc is on PATH.

GPU_PLUGIN := host/src/backends/cuda/plugin
GPU_INCLUDES = -I$(GPU_PLUGIN) $(HOST_INCLUDES)
EMU_INCLUDES = -I$(GPU_PLUGIN)/emulator $(GPU_INCLUDES)
EMU_SOURCES := $(wildcard $(GPU_PLUGIN)/*.cpp $(GPU_PLUGIN)/emulator/*.cpp \
  $(GPU_PLUGIN)/kernels/*.cu $(GPU_PLUGIN)/kernels/*/*.cu)
CUDA_WHEELS := cuda-toolkit[nvcc,cudart,cccl,crt,nvvm]==13.0.2
SASS_WHEELS := nvidia-cuda-cuobjdump==13.2.86 nvidia-cuda-nvdisasm==13.2.86
CUDA_TOOLKIT := $(BUILD)/cuda-toolkit
CUDA_NVCC := $(CUDA_TOOLKIT)/nvidia/cu13/bin/nvcc
NVCC := $(or $(shell command -v nvcc),$(CUDA_NVCC))
CUOBJDUMP := $(BUILD)/sass-tools/nvidia/cu13/bin/cuobjdump

.PHONY: cuda cuda-emu gpu-package test-gpu bench-gpu
build: cuda-emu
SLOW_BUILDS += cuda $(CUOBJDUMP)
test-long: cuda $(CUOBJDUMP)
cuda: $(BUILD)/host/.cuda ## Build the cuda backend, with nvcc from PyPI if PATH has none
cuda-emu: $(BUILD)/host/.cuda-emu ## Build the cuda backend's emulation on the CPU

# $(call with_plugin,FLAGS) changes the installed package's build, and installs its GPU plugins.
define with_plugin
cmake --log-level=WARNING $1 $(HOST_BUILD)
cmake --build $(HOST_BUILD) --parallel $(JOBS)
cmake --install $(HOST_BUILD)/$(GPU_PLUGIN:host/%=%) --prefix $(SITE_PACKAGES)/optimsm
touch $@
endef

$(BUILD)/host/.cuda-emu: $(BUILD)/host/.installed
	$(call with_plugin,-DOPTIMSM_CUDA_EMU=ON)

$(BUILD)/host/.cuda: $(BUILD)/host/.cuda-emu | $(NVCC)
	$(call with_plugin,-DOPTIMSM_CUDA=ON -DCMAKE_CUDA_COMPILER=$(NVCC))

# nvcc looks for its libraries in lib64.
$(CUDA_NVCC): | venv
	$(VENV)/bin/python -m pip install --quiet --upgrade --target $(CUDA_TOOLKIT) '$(CUDA_WHEELS)'
	ln -sfn lib $(dir $(@D))lib64

$(CUOBJDUMP): | venv
	$(PIP_INSTALL) --upgrade --target $(BUILD)/sass-tools $(SASS_WHEELS)

# The emulator under sanitizers, for tests/cuda. Its test loads it into Python.
$(BUILD)/cuda-asan/%.o: % | host
	@mkdir -p $(@D)
	$(HOST_TEST_CXX) $(asan_FLAGS) -fPIC -fvisibility=hidden $(EMU_INCLUDES) -MT $@ -x c++ -c $< -o $@

$(BUILD)/cuda-asan/liboptimsm_cuda-emu.so: $(EMU_SOURCES:%=$(BUILD)/cuda-asan/%.o)
	$(CXX) -shared -pthread $(asan_FLAGS) $^ -L$(HOST_LIB_DIR) -loptimsm -o $@

-include $(shell find $(BUILD)/cuda-asan -name '*.d' 2>/dev/null)

TIDY_SOURCES += $(filter %.cpp,$(EMU_SOURCES))
$(BUILD)/tidy/$(GPU_PLUGIN)/%: TIDY_FLAGS = $(EMU_INCLUDES)

# On a machine with a GPU. These download nothing: they use its own nvcc, CMake and Python packages.
GPU_BUILD := $(BUILD)/gpu
GPU_INTERPRETER = $(shell PATH='$(subst $(VENV)/bin:,,$(PATH))'; command -v $(PYTHON))
GPU_ENV = PYTHONPATH=$(GPU_BUILD)/site$${PYTHONPATH:+:$$PYTHONPATH}
GPU_PYTHON = $(GPU_ENV) $(GPU_INTERPRETER)
GPU_BACKEND ?= cuda
GPU_SIZES ?= 16 20 24
# More processes than this may find that the memory which they planned for has been taken.
GPU_JOBS ?= 4
GPU_SANITIZER ?= compute-sanitizer --error-exitcode 1 --target-processes application-only \
  --report-api-errors no
GPU_TESTS = $(GPU_BACKEND) $(if $(filter cuda,$(GPU_BACKEND)),and not cuda-emu)

gpu-package:
	$(GPU_PYTHON) -c 'import click, hypothesis, numpy, pybind11, pytest, rich, xdist'
	cmake -S host -B $(GPU_BUILD)/cmake -DSKBUILD=ON -DPython_EXECUTABLE=$(GPU_INTERPRETER) \
	  -Dpybind11_DIR="$$($(GPU_PYTHON) -m pybind11 --cmakedir)" $(HOST_CMAKE_FLAGS) \
	  $(if $(filter cuda,$(GPU_BACKEND)),,-DOPTIMSM_CUDA_EMU=ON) \
	  -DCMAKE_CUDA_ARCHITECTURES="$(or $(CUDAARCHS),native)"
	cmake --build $(GPU_BUILD)/cmake --parallel $(JOBS)
	rm -rf $(GPU_BUILD)/site
	cmake --install $(GPU_BUILD)/cmake --prefix $(GPU_BUILD)/site/optimsm
	cp -R host/python/optimsm $(GPU_BUILD)/site
	$(GPU_PYTHON) -m optimsm plan --backend $(GPU_BACKEND) --size 2^20

test-gpu: gpu-package ## Test the cuda backend on this machine's GPUs, offline
	$(GPU_PYTHON) -m pytest -q -n $(GPU_JOBS) --dist worksteal -k "$(GPU_TESTS)" \
	  tests/python/test_backends.py tests/system/test_public_vectors.py
	$(GPU_ENV) $(GPU_SANITIZER) $(GPU_INTERPRETER) -m pytest -q -k "$(GPU_TESTS) and $(CURVE)" \
	  tests/python/test_backends.py

bench-gpu: gpu-package ## Race the cuda backend's kernels on this machine's GPU, offline
	$(GPU_PYTHON) scripts/race_gpu.py $(GPU_BACKEND) $(CURVE) $(GPU_SIZES)
