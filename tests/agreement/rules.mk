# One emulator file and one seed give the same bits in every language.

AGREEING := rust fortran r matlab

build/agreement/emulator.emuq: build/tests/agreement/agreement
	@mkdir -p $(@D)
	$< $@ write

build/agreement/c.txt: build/tests/agreement/agreement build/agreement/emulator.emuq
	$^ >$@

build/agreement/rust.txt: build/agreement/emulator.emuq FORCE
	$(CARGO) run --locked --quiet --example agreement -- $< >$@

# Each language spells numbers in its own way.
respelled = <(awk '{ printf "%.17g\n", $$1 }' build/agreement/$1.txt)

SUITES += agreement
needs.agreement = $(foreach language,$(AGREEING),$(needs.$(language)))
test-agreement: $(patsubst %,build/agreement/%.txt,c $(AGREEING))
	test "$$(wc -l <$<)" -eq 23
	$(foreach language,$(AGREEING),diff $< $(call respelled,$(language));)
	@echo 'test c $(AGREEING) give_the_same_numbers ... ok'
