# The RTL kernel's area, and the lint of its multipliers.

# TOP=module maps one module alone, SET="Name=value" gives its parameters, and WITHOUT="module"
# leaves modules out.
.PHONY: synth
synth: $(call generated,$(CURVE))/.ready | tools ## Estimate the kernel's area with Yosys, for CURVE and PROFILE
	@python scripts/synth.py $(call generated_sv,$(CURVE)) --curve $(CURVE) --profile $(PROFILE) \
	  --out $(BUILD)/synth.json --jobs $(JOBS) $(TOP:%=--top %) $(SET:%=--set %) $(WITHOUT:%=--without %)

# The kernel is linted with the twins, as 27 multipliers take too long. This covers one of each kind.
.PHONY: lint-multipliers
lint: lint-multipliers
lint-multipliers: $(CARD_CURVES:%=$(BUILD)/lint-multipliers/%.ok)

$(BUILD)/lint-multipliers/%.ok: $(RTL_SOURCES) $(wildcard sim/models/*) $(call generated,%)/.ready | tools
	@mkdir -p $(@D)
	for top in fp_mont_mul fp_dot; do \
	  verilator --lint-only --quiet -Wall -Wno-UNUSEDPARAM rtl/lint.vlt $(call generated_sv,$*) \
	    -F sim/exact.f --top-module $$top || exit; \
	done
	@touch $@

TIDY_SOURCES += sim/twin/twin.cpp
