# The Rust tests, and the linters that cover the whole tree.

SUITES += rust lint-rust lint-c lint-python lint-shell

test-rust:
	$(CARGO) test --locked --package emuq

needs.lint-rust := cargo-fmt cargo-clippy
test-lint-rust:
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings
	$(CARGO) clippy --locked --package emuq-ffi --no-default-features --profile firmware -- -D warnings

# The peers' own C is a fixed baseline, and emuq.h is generated.
OWN_C = $(filter-out include/emuq.h ffi/sizes.h $(addprefix benches/peers/c/,abc.c filter.c gp.c rng.h), \
  $(shell git ls-files '*.c' '*.h' '*.cpp'))

# A layer that needs other headers runs clang-tidy itself.
needs.lint-c := git clang-format clang-tidy
test-lint-c:
	clang-format --dry-run --Werror $(OWN_C)
	printf '%s\n' $(filter $(addsuffix /%.c,tests/c examples/c benches),$(OWN_C)) | \
	  xargs -P 2 -I {} clang-tidy --quiet {} -- -Iinclude

needs.lint-python := git ruff mypy
test-lint-python:
	ruff check --quiet .
	ruff format --quiet --check .
	cd benches/peers && mypy run.py jobs ../accuracy ../abc

needs.lint-shell := git shellcheck
test-lint-shell:
	shellcheck .ci/run $$(git ls-files '*.sh')

# Nested sampling's errors over many seeds, and every sampler's calibration. It takes minutes, so it
# is no part of `make test`. CASES keeps the problems and samplers whose names hold any of its words.
.PHONY: evidence
evidence:
	CASES='$(CASES)' $(CARGO) test --locked --package emuq --test evidence -- \
	  --ignored --nocapture --test-threads 1

# Sequential Monte Carlo's stated errors against its true ones, over 100 seeds. It takes minutes.
.PHONY: smc-coverage
smc-coverage:
	$(CARGO) test --locked --package emuq --test smc coverage -- --ignored --nocapture

# ABC-MCMC's stated errors against its true ones, and how often it converges, over 100 runs.
.PHONY: abc-chains-coverage
abc-chains-coverage:
	$(CARGO) test --locked --package emuq --test abc chains::errors -- --ignored --nocapture
