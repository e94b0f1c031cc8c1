# The C libraries, and the files that are generated from the interface.

SYSTEM_LIBS := -lpthread -ldl -lm
RUST_ARCHIVE := $(CARGO_TARGET_DIR)/release/libemuq_ffi.a
LIBRARY := build/lib/libemuq.a
HEADERS := include/emuq.h include/emuq_run.h
# Before 1.0 any minor release may change the binary interface.
SONAME := libemuq.so.$(basename $(VERSION))
GENERATE := $(CARGO) run --quiet --locked --profile generate --package emuq-generate

.PHONY: lib generate FORCE

lib: $(LIBRARY) build/lib/libemuq.so

# Cargo knows what is stale, and touches the archive only if it changed.
$(RUST_ARCHIVE): FORCE
	@$(CARGO) build --locked --release --package emuq-ffi --target-dir $(CARGO_TARGET_DIR)

$(LIBRARY): $(RUST_ARCHIVE) ffi/seal.sh
	@mkdir -p $(@D)
	ffi/seal.sh $< $@

build/lib/libemuq.so: $(LIBRARY)
	$(CC) -shared -Wl,-soname,$(SONAME),--gc-sections,--no-undefined -o $(@D)/$(SONAME) \
	  -Wl,--whole-archive $< -Wl,--no-whole-archive $(SYSTEM_LIBS)
	ln -sf $(SONAME) $@

# Any program of one C file.
build/%: %.c $(LIBRARY) $(HEADERS)
	@mkdir -p $(@D)
	$(CC) -std=c99 $(C_WARNINGS) $(CFLAGS) -Iinclude $< $(LIBRARY) $(SYSTEM_LIBS) -o $@

generate:
	$(GENERATE)

SUITES += generated
test-generated:
	$(GENERATE) -- --check
