# The R package. It is assembled in build/r, from ffi/r/package and the files that it shares.

R_SOURCES := $(shell find ffi/r/package -type f)
R_TABLES := $(wildcard $(addprefix tests/reference/,gp_*.csv abc_*.csv nile*.csv distributions.csv \
  evidence.csv))
R_SHARED := include/emuq.h $(wildcard ffi/table/*)
R_TARBALL := dist/emuq_$(VERSION).tar.gz
RUST_VERSION := $(shell sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
# A copy that is linked against the library already built, which spares compiling the Rust again.
R_INSTALLED := build/r/library/emuq/DESCRIPTION
PREBUILT := EMUQ_LIBRARY='$(abspath $(LIBRARY))'
RSCRIPT := R_LIBS='$(abspath build/r/library)'$${R_LIBS:+:$$R_LIBS} Rscript

.PHONY: overhead-r

# $(call assemble-r,FOLDER)
define assemble-r
rm -rf $1
mkdir -p $1/{inst,tests/testthat/reference}
cp -R ffi/r/package/. $1
cp $(R_SHARED) $1/src
cp ffi/seal.sh $1/tools
cp $(R_TABLES) $1/tests/testthat/reference
sed -e 's/@VERSION@/$(VERSION)/' -e 's/@RUST_VERSION@/$(RUST_VERSION)/' \
  ffi/r/package/DESCRIPTION >$1/DESCRIPTION
endef

$(R_INSTALLED): $(R_SOURCES) $(R_SHARED) $(LIBRARY)
	$(call assemble-r,build/r/linked/emuq)
	mkdir -p build/r/library
	$(PREBUILT) R CMD INSTALL --library=build/r/library build/r/linked/emuq >&2

build/r/rust.tar.xz: ffi/r/bundle.sh ffi/install/credits.sh Cargo.toml Cargo.lock ffi/Cargo.toml NOTICE $(shell find src ffi/src -type f)
	mkdir -p $(@D)
	CARGO='$(CARGO)' $< $(@D)

# R installs the package in order to build its vignette.
$(R_TARBALL): build/r/rust.tar.xz $(R_SOURCES) $(R_SHARED) $(R_TABLES) ffi/seal.sh $(LIBRARY)
	$(call assemble-r,build/r/source/emuq)
	cp $< build/r/source/emuq/src
	cp build/r/COPYRIGHTS build/r/source/emuq/inst
	mkdir -p $(@D)
	cd $(@D) && $(PREBUILT) R CMD build --no-manual '$(abspath build/r/source/emuq)'

DISTS += dist-r
dist-r: $(R_TARBALL)

SUITES += r lint-r

needs.r := R Rscript xz
# One recipe, so that under `make -j` this longest of suites does not queue twice.
test-r: $(LIBRARY)
	$(MAKE) --no-print-directory -o $< $(R_TARBALL)
	ffi/r/check.sh $(R_TARBALL) $<

# Given several files at once, clang-tidy misreads va_start in all but the first.
needs.lint-r := R Rscript clang-tidy
test-lint-r: $(R_INSTALLED)
	$(RSCRIPT) ffi/r/lint.R
	printf '%s\n' ffi/r/package/src/*.c | xargs -I {} clang-tidy --quiet {} -- -Iinclude -Iffi/table \
	  $$(R CMD config --cppflags | sed 's/-I/-isystem /g')
	$(CC) -std=c99 -fsyntax-only $(C_WARNINGS) -Werror -Iinclude -Iffi/table \
	  $$(R CMD config --cppflags | sed 's/-I/-isystem /g') ffi/r/package/src/*.c

build/agreement/r.txt: tests/agreement/agreement.R build/agreement/emulator.emuq $(R_INSTALLED)
	$(RSCRIPT) $< build/agreement/emulator.emuq >$@

overhead-r: $(R_INSTALLED)
	@$(RSCRIPT) benches/overhead/overhead.R
