# The Rust crate's declarations of optimsm.h. They are committed, so that only whoever changes the
# header needs bindgen and libclang.

BINDGEN := $(BUILD)/bindgen/bin/bindgen
LIBCLANG := $(BUILD)/libclang/lib/libclang.so
RUST_BINDINGS ?= host/rust/src/ffi.rs

$(BINDGEN):
	@echo "Compiling bindgen from crates.io"
	@cargo install --quiet --locked --debug --no-default-features --features runtime \
	  --root $(BUILD)/bindgen bindgen-cli@0.73.2

$(LIBCLANG):
	@scripts/get-packages $(BUILD)/libclang libclang=20

# The hash lets a test notice a changed header without running bindgen.
.PHONY: rust-bindings
rust-bindings: $(BINDGEN) $(LIBCLANG) ## Generate the Rust crate's declarations of optimsm.h
	@LIBCLANG_PATH=$(LIBCLANG) $(BINDGEN) host/include/optimsm.h --output $(RUST_BINDINGS) \
	  --allowlist-item '(optimsm|OPTIMSM)_.*' --no-doc-comments --no-layout-tests \
	  --no-derive-debug --merge-extern-blocks --ctypes-prefix std::ffi \
	  --rust-target 1.85 --rust-edition 2024 \
	  --rustfmt-configuration-file $(CURDIR)/host/rust/rustfmt.toml \
	  --raw-line "// Run \`make rust-bindings\` to write this file again. The SHA-256 of its optimsm.h was" \
	  --raw-line "// $$(sha256sum < host/include/optimsm.h | cut -d ' ' -f 1)." \
	  -- -isystem $$($(CC) -print-file-name=include)
