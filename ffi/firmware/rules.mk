# The Cortex-M archives, the images that test them in QEMU, and the core on other processors.

FIRMWARE := build/firmware
FIRMWARE_TESTS := ffi/firmware/tests
THUMB := thumbv7em-none-eabihf
CORTEXES := cortex-m4 cortex-m7
fpu.cortex-m4 := fpv4-sp-d16
fpu.cortex-m7 := fpv5-d16

# A sysroot is the user's own if rustup has added the target. Otherwise it is built from source.
sysroot = $$(ffi/firmware/sysroot.sh $1 build/sysroot)
# $(call cross,TARGET) goes before a cargo command.
cross = sysroot=$(call sysroot,$1); CARGO_BUILD_TARGET=$1 RUSTFLAGS=--sysroot=$$sysroot
BARE_METAL := --locked --profile firmware --no-default-features --target-dir $(CARGO_TARGET_DIR)

.PHONY: firmware firmware-lib

DEVICE_LIBRARIES := $(CORTEXES:%=$(FIRMWARE)/%/libemuq.a)
firmware-lib: $(DEVICE_LIBRARIES)

# The script touches an archive only if its code changed.
$(DEVICE_LIBRARIES): $(FIRMWARE)/%/libemuq.a: FORCE
	@sysroot=$(call sysroot,$(THUMB)); ffi/firmware/archive.sh $* $(CARGO_TARGET_DIR)/$* "$$sysroot" $@

# Programs on the host print the emulators and the known answers.
FIRMWARE_HEADERS := $(addprefix $(FIRMWARE)/,dynamics.h emulator.h flexible.h kalman.h readings.h)
$(FIRMWARE)/host/dynamics: examples/firmware/export.c
$(FIRMWARE)/host/emulator: $(FIRMWARE_TESTS)/host/emulator.c
$(FIRMWARE)/host/flexible: $(FIRMWARE_TESTS)/host/flexible.c
$(FIRMWARE)/host/kalman: $(FIRMWARE_TESTS)/host/kalman.c
$(FIRMWARE)/host/readings: $(FIRMWARE_TESTS)/host/readings.c
$(FIRMWARE_HEADERS:$(FIRMWARE)/%.h=$(FIRMWARE)/host/%): $(wildcard examples/firmware/*.h) \
    $(FIRMWARE_TESTS)/answers.h $(FIRMWARE_TESTS)/host/points.h $(LIBRARY) $(HEADERS)
	@mkdir -p $(@D)
	@$(CC) -std=c99 $(C_WARNINGS) -Werror $(CFLAGS) -Iinclude -Iexamples/firmware -I$(FIRMWARE_TESTS) \
	  $(filter %.c,$^) $(LIBRARY) $(SYSTEM_LIBS) -o $@

$(FIRMWARE_HEADERS): $(FIRMWARE)/%.h: $(FIRMWARE)/host/%
	@$< >$@

# An image is built for each processor and precision, as $(FIRMWARE)/CPU/fBITS/NAME.elf.
IMAGES := four_jobs everything predict_only transforms tracking refusals good_neighbour
DEVICE_INCLUDES := -Iinclude -Iexamples/firmware -I$(FIRMWARE_TESTS) -I$(FIRMWARE)
DEVICE_SOURCES := examples/firmware/board/start.c $(FIRMWARE_TESTS)/harness.c \
  $(wildcard $(FIRMWARE_TESTS)/jobs/*.c)
DEVICE_HEADERS := $(FIRMWARE_HEADERS) $(HEADERS) \
  $(wildcard examples/firmware/*.h examples/firmware/board/*.h $(FIRMWARE_TESTS)/*.h $(FIRMWARE_TESTS)/*/*.h)
arm_cc = arm-none-eabi-gcc -mcpu=$1 -mfpu=$(fpu.$1) -mfloat-abi=hard -mthumb
DEVICE_CFLAGS := -std=c99 $(C_WARNINGS) -Wdouble-promotion -Werror -Os -ffunction-sections -fdata-sections
DEVICE_LDFLAGS := -nostartfiles --specs=nano.specs -Texamples/firmware/board/mps2.ld \
  -Wl,--gc-sections,--fatal-warnings

define device_rules
$(FIRMWARE)/$1/f$2/%.o: %.c $(DEVICE_HEADERS)
	@mkdir -p $$(@D)
	@$(call arm_cc,$1) $(DEVICE_CFLAGS) -DBITS=$2 $(DEVICE_INCLUDES) -c $$< -o $$@

$(FIRMWARE)/$1/f$2/%.elf: $(FIRMWARE)/$1/f$2/$(FIRMWARE_TESTS)/images/%.o \
    $(DEVICE_SOURCES:%.c=$(FIRMWARE)/$1/f$2/%.o) $(FIRMWARE)/$1/libemuq.a examples/firmware/board/mps2.ld
	@$(call arm_cc,$1) $(DEVICE_LDFLAGS) -Wl,-Map=$$(@:.elf=.map) $$(filter %.o,$$^) $$(filter %.a,$$^) -o $$@

$(FIRMWARE)/$1/f$2/tracking.elf: $(FIRMWARE)/$1/f$2/examples/firmware/tracker.o

$(FIRMWARE)/$1/f$2/%.txt: $(FIRMWARE)/$1/f$2/%.elf FORCE
	@ffi/firmware/run.sh $1 $$< >$$@ || { echo '$$<:'; cat $$@; exit 1; }

.PRECIOUS: $(FIRMWARE)/$1/f$2/%.o $(FIRMWARE)/$1/f$2/%.elf
IMAGE_RESULTS += $(IMAGES:%=$(FIRMWARE)/$1/f$2/%.txt)
endef
$(foreach cpu,$(CORTEXES),$(foreach bits,32 64,$(eval $(call device_rules,$(cpu),$(bits)))))

firmware: $(IMAGE_RESULTS)
	@$(foreach cpu,$(CORTEXES),$(FIRMWARE_TESTS)/symbols.sh $(FIRMWARE)/$(cpu);)
	@ffi/firmware/survey.sh $^
	@echo
	@ffi/firmware/budgets.sh $(FIRMWARE)/cortex-m4/f32

ARM_TOOLS := arm-none-eabi-gcc qemu-system-arm
SUITES += firmware firmware-docs lint-firmware riscv neon

needs.firmware := $(ARM_TOOLS)
test-firmware: firmware

# The page's commands run as they stand, in a folder that holds its two programs.
QUICK_START := $(FIRMWARE)/quick-start
needs.firmware-docs := $(ARM_TOOLS)
test-firmware-docs: $(FIRMWARE)/cortex-m4/libemuq.a $(LIBRARY) $(FIRMWARE)/cortex-m4/f32/from_rust.txt
	rm -rf $(QUICK_START) && mkdir -p $(QUICK_START)
	tests/docs/extract.sh c docs/firmware.md 1 >$(QUICK_START)/fit.c
	tests/docs/extract.sh c docs/firmware.md 2 >$(QUICK_START)/device.c
	tests/docs/extract.sh sh docs/firmware.md 2 >$(QUICK_START)/commands.sh
	cd $(QUICK_START) && EMUQ='$(CURDIR)' timeout 60 sh -eu commands.sh </dev/null

# The page's Rust, on an exported static, built as any user's crate would be.
$(FIRMWARE)/rust/emulator.rs: $(FIRMWARE)/host/emulator
	@mkdir -p $(@D)
	@$< rust >$@
$(FIRMWARE)/rust/page.rs: docs/firmware.md
	@mkdir -p $(@D)
	@tests/docs/extract.sh rust $< >$@
$(FIRMWARE)/rust/libfrom_rust.a: $(FIRMWARE_TESTS)/from_rust.rs $(addprefix $(FIRMWARE)/rust/,emulator.rs page.rs) FORCE
	$(call cross,$(THUMB)) $(CARGO) build $(BARE_METAL) --package emuq
	cp $< $(@D)
	rustc --edition 2024 --crate-type staticlib --target $(THUMB) --sysroot $(call sysroot,$(THUMB)) \
	  -O -Clto -Cpanic=abort -Dwarnings --extern emuq=$(CARGO_TARGET_DIR)/$(THUMB)/firmware/libemuq.rlib \
	  -L$(CARGO_TARGET_DIR)/$(THUMB)/firmware/deps -L$(CARGO_TARGET_DIR)/firmware/deps $(@D)/$(<F) -o $@
	arm-none-eabi-objcopy -R .llvmbc -R .llvmcmd -R .note.GNU-stack $@
$(FIRMWARE)/cortex-m4/f32/from_rust.elf: $(FIRMWARE)/rust/libfrom_rust.a

FIRMWARE_C = $(shell git ls-files 'examples/firmware/*.c' '$(FIRMWARE_TESTS)/*.c')
HOST_C = $(filter examples/firmware/export.c $(FIRMWARE_TESTS)/host/%,$(FIRMWARE_C))
needs.lint-firmware := git clang-tidy cargo-clippy rustfmt arm-none-eabi-gcc
test-lint-firmware: $(FIRMWARE_HEADERS)
	clang-tidy --quiet $(HOST_C) -- $(DEVICE_INCLUDES)
	clang-tidy --quiet $(filter-out $(HOST_C),$(FIRMWARE_C)) -- $(DEVICE_INCLUDES) --target=$(THUMB) \
	  -isystem "$$(echo '#include <newlib.h>' | arm-none-eabi-gcc -M -xc - | grep -o '[^ ]*/newlib.h' | xargs dirname)"
	rustfmt --check --edition 2024 $(FIRMWARE_TESTS)/from_rust.rs
	$(call cross,$(THUMB)) $(CARGO) clippy $(BARE_METAL) --package emuq-ffi --features messages,all-methods -- -D warnings

test-riscv:
	$(call cross,riscv32imac-unknown-none-elf) CARGO_PROFILE_FIRMWARE_OPT_LEVEL=0 \
	  CARGO_PROFILE_FIRMWARE_LTO=off $(CARGO) build $(BARE_METAL) --package emuq --features all-methods

AARCH64 := aarch64-unknown-linux-gnu
TEST_ON_NEON = $(call cross,$(AARCH64)) CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
  CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu' \
  $(CARGO) test --locked --package emuq --target-dir $(CARGO_TARGET_DIR)

# Emulation is slow, so this runs the unit tests and the modules that compare kernels at each level.
NEON_TESTS := ::tests:: prediction:: reference:: scores:: update:: \
  rng:: resampling:: filter_edges:: abc_rules::
needs.neon := aarch64-linux-gnu-gcc qemu-aarch64
test-neon:
	@mkdir -p $(FIRMWARE)
	$(TEST_ON_NEON) --lib --test emulation --test sampling -- $(NEON_TESTS) | tee $(FIRMWARE)/neon.txt
	grep -q 'neon_is_the_level_in_use ... ok' $(FIRMWARE)/neon.txt

# Every test of the core, which is too slow for `make test`.
.PHONY: neon-all
neon-all:
	$(TEST_ON_NEON) --tests --no-fail-fast
