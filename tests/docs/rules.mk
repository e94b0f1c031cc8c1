# The C examples in the docs. The Rust ones are doctests, and each other language runs its own.

build/docs/%.c: %.md
	@mkdir -p $(@D)
	tests/docs/extract.sh c $< >$@

build/docs/%: build/docs/%.c $(LIBRARY)
	$(CC) -std=c99 $(C_WARNINGS) -Werror -Iinclude $^ $(SYSTEM_LIBS) -o $@

SUITES += docs
test-docs: build/docs/README build/docs/docs/c
	build/docs/README | awk '{ print } END { exit ($$1 - sin(0.9) - 0.6) ^ 2 > 1e-4 }'
	build/docs/docs/c | awk '{ print } END { exit ($$3 - 2) ^ 2 > 0.02 }'
