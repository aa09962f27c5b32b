# The Python environment and the EDA tools.

.PHONY: venv tools
venv: $(VENV)/.ready
tools: $(BUILD)/tools/.ready

$(FETCHED_PYTHON):
	scripts/get-packages $(BUILD)/python python=3.12

$(VENV)/.ready: pyproject.toml | $(NEW_PYTHON)
	test -x $(VENV)/bin/python || $(NEW_PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet "pip>=25.1"
	$(VENV)/bin/python -m pip install --quiet --group dev
	touch $@

$(BUILD)/tools/.ready: scripts/get-tools | venv
	scripts/get-tools $(@D)
	touch $@
