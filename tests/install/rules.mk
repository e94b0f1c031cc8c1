# What a new user does, outside the checkout.

SUITES += install dependents

needs.install = $(FC) cmake fpm pkg-config
test-install: dist-binary
	FC='$(FC)' tests/install/archive.sh dist/$(BINARY).tar.gz

# Each of these projects builds the last commit from nothing.
needs.dependents = $(FC) cmake git
test-dependents:
	FC='$(FC)' tests/install/cmake_dependent.sh
	CARGO='$(CARGO)' tests/install/cargo_dependent.sh
