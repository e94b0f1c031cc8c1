# The Fortran layer. It is installed as source, because a compiled module suits only one compiler.

ifeq ($(origin FC),default)
FC := gfortran
endif
FFLAGS ?= -O2
FORTRAN := build/fortran
FORTRAN_WARNINGS := -Wall -Wextra -Wpedantic -Werror
FORTRAN_CHECKS := -g -ffpe-trap=invalid,zero,overflow -fcheck=all
FORTRAN_SOURCES := $(addprefix $(FORTRAN)/source/,emuq.f90 emuqf.f90)
FORTRAN_TESTS := $(addprefix $(FORTRAN)/checked/,distributions emulation history rejection filter \
  objects refusals legacy any_emulator fields analyses sensitivity hard_behaviour legacy_sampling \
  legacy_emulators legacy_kinds chains evidence waves warnings legacy_posteriors legacy_waves \
  abc_samplers abc_tables legacy_abc state_filters state_inference legacy_state_space)

$(FORTRAN)/source/emuq.f90: ffi/fortran/src/emuq.f90 ffi/fortran/join.sh \
  $(wildcard ffi/fortran/src/*.inc ffi/fortran/src/generated/*.inc)
	@mkdir -p $(@D)
	@ffi/fortran/join.sh $< >$@

$(FORTRAN)/source/emuqf.f90: ffi/fortran/src/emuqf_support.f90 ffi/fortran/src/generated/emuqf_calls.f90
	@mkdir -p $(@D)
	@cat $^ >$@

INSTALLS += install-fortran
install-fortran: $(FORTRAN_SOURCES)
	install -d '$(DESTDIR)$(PREFIX)'/{share/emuq/fortran,lib/pkgconfig}
	install -m 644 $^ ffi/fortran/include/emuqf.inc '$(DESTDIR)$(PREFIX)/share/emuq/fortran'
	sed 's|"ffi/fortran/.*"|"fortran"|' fpm.toml >'$(DESTDIR)$(PREFIX)/share/emuq/fpm.toml'
	$(FILL_IN) ffi/fortran/emuq-fortran.pc.in >'$(DESTDIR)$(PREFIX)/lib/pkgconfig/emuq-fortran.pc'

# What is installed is built twice: with every run-time check, and optimised.
$(FORTRAN)/checked/%: FORTRAN_MODE = $(FORTRAN_CHECKS)
$(FORTRAN)/fast/%: FORTRAN_MODE = $(FFLAGS)
FORTRAN_2003 = $(FC) -std=f2003 $(FORTRAN_WARNINGS) $(FORTRAN_MODE) -J$(@D)
FORTRAN_LINK = @$(FORTRAN_2003) -Iffi/fortran/include $(filter-out %.a,$^) $(LIBRARY) $(SYSTEM_LIBS) -o $@

$(FORTRAN)/%/emuq.o: $(FORTRAN)/source/emuq.f90
	@mkdir -p $(@D)
	@$(FORTRAN_2003) -c $< -o $@

$(FORTRAN)/checked/emuqf.o: $(FORTRAN)/source/emuqf.f90 $(FORTRAN)/checked/emuq.o
	@$(FORTRAN_2003) -c $< -o $@

$(FORTRAN)/checked/checks.o $(FORTRAN)/checked/likelihoods.o: $(FORTRAN)/checked/%.o: \
  ffi/fortran/tests/%.f90 $(FORTRAN)/checked/emuq.o
	@$(FORTRAN_2003) -c $< -o $@

$(FORTRAN)/checked/dynamics.o: $(FORTRAN)/checked/models.o
$(addprefix $(FORTRAN)/checked/,models.o simulators.o dynamics.o): $(FORTRAN)/checked/%.o: \
  ffi/fortran/tests/%.f90 $(FORTRAN)/checked/emuq.o
	@$(FORTRAN_2003) -Wno-unused-dummy-argument -c $< -o $@

$(FORTRAN_TESTS): $(FORTRAN)/checked/%: ffi/fortran/tests/%.f90 $(LIBRARY) \
  $(addprefix $(FORTRAN)/checked/,checks.o models.o simulators.o dynamics.o likelihoods.o emuq.o emuqf.o)
	$(FORTRAN_LINK)

$(FORTRAN)/checked/fixed_form: ffi/fortran/tests/fixed_form.f $(LIBRARY) \
  $(addprefix $(FORTRAN)/checked/,emuq.o emuqf.o)
	$(FORTRAN_LINK) -Wno-unused-parameter

$(FORTRAN)/fast/threads: ffi/fortran/tests/threads.f90 $(FORTRAN)/fast/emuq.o $(LIBRARY)
	$(FORTRAN_LINK) -fopenmp

$(FORTRAN)/fast/agreement: tests/agreement/agreement.f90 $(FORTRAN)/fast/emuq.o $(LIBRARY)
	$(FORTRAN_LINK)

$(FORTRAN)/fast/overhead $(FORTRAN)/fast/analyses: $(FORTRAN)/fast/%: benches/overhead/%.f90 \
  $(FORTRAN)/fast/emuq.o $(LIBRARY)
	$(FORTRAN_LINK) -Wno-unused-dummy-argument

build/agreement/fortran.txt: $(FORTRAN)/fast/agreement build/agreement/emulator.emuq
	$^ >$@

.PHONY: overhead-fortran
overhead-fortran: $(FORTRAN)/fast/overhead
	@$<

SUITES += fortran lint-fortran
needs.fortran := $(FC) valgrind
test-fortran: $(FORTRAN_TESTS) $(FORTRAN)/checked/fixed_form $(FORTRAN)/fast/threads
	ffi/fortran/tests/run.sh $(FORTRAN)/checked $^
	FC='$(FC) $(FORTRAN_CHECKS)' LIBS='$(abspath $(LIBRARY)) $(SYSTEM_LIBS)' \
	  ffi/fortran/tests/examples.sh $(FORTRAN)/checked

needs.lint-fortran := git fortitude
test-lint-fortran: $(FORTRAN_SOURCES)
	fortitude --config ffi/fortran/fortitude.toml check $< ffi/fortran/src/emuqf_support.f90 \
	  $$(git ls-files '*.f90' ':!ffi/fortran/src')
	grep -qx 'version = "$(VERSION)"' fpm.toml
	ffi/fortran/tests/all_wrappers.sh
