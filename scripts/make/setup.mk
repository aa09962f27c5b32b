# The Python environment and the EDA tools.

PIP_INSTALL := $(VENV)/bin/python -m pip install --quiet

.PHONY: venv tools
venv: $(VENV)/.dev
tools: $(BUILD)/tools/.ready

$(FETCHED_PYTHON):
	@scripts/get-packages $(BUILD)/python python=3.12

# This much is enough to build and to run, so `make run` does not wait for the tests' packages.
$(VENV)/.ready: pyproject.toml | $(NEW_PYTHON)
	@scripts/check-machine '$(CXX)' $(NEW_PYTHON)
	@echo "Installing the Python packages of the build in .venv"
	@test -x $(VENV)/bin/python || $(NEW_PYTHON) -m venv $(VENV)
	@$(PIP_INSTALL) "pip>=25.1"
	@$(PIP_INSTALL) --group build
	@touch $@

$(VENV)/.dev: $(VENV)/.ready
	@echo "Installing the Python packages of the tests and the linters in .venv"
	@$(PIP_INSTALL) --group dev
	@touch $@

$(BUILD)/tools/.ready: scripts/get-tools | $(VENV)/.ready
	@scripts/get-tools $(@D)
	@touch $@
