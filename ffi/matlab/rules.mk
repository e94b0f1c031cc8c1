# The toolbox for MATLAB and Octave.

OCTAVE := octave-cli --quiet --norc --no-history
TOOLBOX_NAME := emuq-matlab-$(VERSION)
TOOLBOX_ARCHIVE := dist/$(TOOLBOX_NAME).tar.gz
# A copy that is compiled in place, for the programs that use the toolbox.
TOOLBOX := build/matlab/toolbox
TOOLBOX_C := $(wildcard ffi/matlab/gateway/*) $(HEADERS) $(wildcard ffi/table/*) $(LIBRARY)
TOOLBOX_M := $(shell find ffi/matlab/toolbox examples/matlab -name '*.m')
OWN_M := ffi/matlab examples/matlab tests/agreement/agreement.m $(wildcard benches/overhead/*.m)

define lay_out_toolbox
rm -rf $1
mkdir -p $1/{include,lib}
cp -R ffi/matlab/toolbox/. ffi/matlab/gateway LICENSE-APACHE LICENSE-MIT NOTICE $1
cp -R examples/matlab $1/examples
cp docs/matlab.md $1/README.md
cp docs/matlab-*.md $1
cp ffi/table/* $1/gateway
cp $(HEADERS) $1/include
cp $(LIBRARY) $1/lib
endef

DISTS += dist-matlab
dist-matlab: $(TOOLBOX_ARCHIVE)

$(TOOLBOX_ARCHIVE): $(TOOLBOX_C) $(TOOLBOX_M) $(wildcard docs/matlab*.md)
	$(call lay_out_toolbox,build/matlab/$(TOOLBOX_NAME))
	@mkdir -p $(@D)
	tar -czf $@ --owner=0 --group=0 -C build/matlab $(TOOLBOX_NAME)

$(TOOLBOX)/emuq_gateway.mex: $(TOOLBOX_C) $(TOOLBOX_M)
	$(call lay_out_toolbox,$(@D))
	$(OCTAVE) --path $(abspath $(@D)) --eval emuq.build

IN_OCTAVE := $(OCTAVE) --path $(abspath $(TOOLBOX))

build/agreement/matlab.txt: tests/agreement/agreement.m build/agreement/emulator.emuq \
  $(TOOLBOX)/emuq_gateway.mex
	$(IN_OCTAVE) --path $(abspath $(<D)) --eval "agreement('$(word 2,$^)')" >$@

.PHONY: overhead-matlab
overhead-matlab: $(TOOLBOX)/emuq_gateway.mex
	@$(IN_OCTAVE) --path $(abspath benches/overhead) --eval overhead

SUITES += matlab lint-matlab

needs.matlab := octave-cli mkoctfile gnuplot gs
test-matlab: $(TOOLBOX_ARCHIVE)
	OCTAVE='$(OCTAVE)' ffi/matlab/tests/run.sh $<

needs.lint-matlab := mh_lint mh_style octave-cli mkoctfile clang-tidy
test-lint-matlab: GATEWAY_FLAGS = -std=c99 -Iinclude -Iffi/table -isystem $$(mkoctfile -p OCTINCLUDEDIR)
test-lint-matlab:
	mh_style --single --brief $(OWN_M)
	mh_lint --single --brief $(OWN_M)
	$(OCTAVE) --path $(abspath ffi/matlab/tests) --eval "check_portable $(OWN_M)"
	$(CC) $(GATEWAY_FLAGS) $(C_WARNINGS) -Werror -fsyntax-only ffi/matlab/gateway/*.c
	printf '%s\n' ffi/matlab/gateway/*.c | xargs -P 2 -I {} clang-tidy --quiet {} -- $(GATEWAY_FLAGS)
