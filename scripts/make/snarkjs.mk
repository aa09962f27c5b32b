# snarkjs, which verifies the proofs of the tests, and circom, which compiles the benchmarks' circuits.

NPM_INSTALL := npm install --silent --no-audit --no-fund --ignore-scripts --prefix
SNARKJS := $(BUILD)/snarkjs/node_modules/.bin/snarkjs
CIRCOM := $(BUILD)/circom/node_modules/.bin/circom2

test test-full test-long: $(if $(shell command -v npm),$(SNARKJS))

$(SNARKJS):
	@echo "Fetching snarkjs from npm"
	@$(NPM_INSTALL) $(BUILD)/snarkjs snarkjs@0.7.6

$(CIRCOM):
	@echo "Fetching circom and circomlib from npm"
	@$(NPM_INSTALL) $(BUILD)/circom circom2@0.2.23 circomlib@2.0.5
