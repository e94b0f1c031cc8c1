# `make demo` needs only Rust and a C compiler. Each layer keeps its own rules in a rules.mk.

.DEFAULT_GOAL := lib
.DELETE_ON_ERROR:
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
# Cargo, R and CMake run their own jobs, and would warn that they cannot reach ours.
unexport MAKEFLAGS MFLAGS

PREFIX ?= /usr/local
CARGO ?= cargo
CARGO_TARGET_DIR ?= target
CFLAGS ?= -O2
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
C_WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion

# A layer adds its name to SUITES, sets needs.NAME to the programs that it needs, and defines
# test-NAME. It adds to INSTALLS and DISTS in the same way.
SUITES :=
INSTALLS :=
DISTS :=

include ffi/rules.mk cli/rules.mk tests/rules.mk examples/rules.mk benches/rules.mk
include $(sort $(wildcard ffi/*/rules.mk tests/*/rules.mk))

missing = $(strip $(foreach program,$(needs.$1),$(if $(shell command -v $(program)),,$(program))))
SKIPPED = $(strip $(foreach suite,$(SUITES),$(if $(call missing,$(suite)),$(suite))))

.PHONY: test install dist clean $(SUITES:%=test-%) $(INSTALLS) $(DISTS)

# The longest go first.
test: $(addprefix test-,$(filter-out $(SKIPPED),r dependents neon install valgrind $(SUITES)))
	@echo 'Passed: $(filter-out $(SKIPPED),$(SUITES))'
	@$(foreach suite,$(SKIPPED),echo 'Skipped $(suite), which needs: $(call missing,$(suite))';)
	@$(if $(and $(SKIPPED),$(filter true,$(CI))),echo 'With CI=true a skip is a failure.'; exit 1)

install: $(INSTALLS)

dist: $(DISTS)

clean:
	rm -rf build dist
	$(CARGO) clean
