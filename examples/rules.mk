# The examples in C and Rust.

.PHONY: demo

build/examples/c/demo: $(wildcard examples/c/*.h)

demo: build/examples/c/demo
	@$<

# The copy that is tested aborts if anything asks for heap memory.
build/examples/c/demo-no-heap: examples/c/demo.c tests/c/linking/no_heap.c $(wildcard examples/c/*.h) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) -std=c99 $(C_WARNINGS) -Werror $(CFLAGS) -Iinclude $(filter %.c %.a,$^) $(SYSTEM_LIBS) -o $@

SUITES += examples
test-examples: build/examples/c/demo-no-heap
	$<
	$(CARGO) run --locked --quiet --example quickstart
