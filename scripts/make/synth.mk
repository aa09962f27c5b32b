# The RTL kernel's area, LUT levels and fan-out, and its floorplan.

# TOP=module maps one module alone, SET="Name=value" gives its parameters, and WITHOUT="module"
# leaves modules out.
.PHONY: synth
synth: $(call generated,$(CURVE))/.ready | venv tools ## Check the kernel's area, levels and floorplan with Yosys, for CURVE and PROFILE
	@python scripts/synth.py $(call generated_sv,$(CURVE)) --curve $(CURVE) --profile $(PROFILE) \
	  --out $(BUILD)/synth.json --jobs $(JOBS) $(TOP:%=--top %) $(SET:%=--set %) $(WITHOUT:%=--without %)
