# The tests of the C interface.

build/tests/c/all: $(wildcard tests/c/*.[ch]) $(LIBRARY) $(HEADERS)
	@mkdir -p $(@D)
	$(CC) -std=c99 $(C_WARNINGS) -Werror -O1 -g -frounding-math -Iinclude $(filter %.c %.a,$^) \
	  $(SYSTEM_LIBS) -o $@

SUITES += c linking valgrind

test-c: build/tests/c/all
	$<

needs.linking := c++
test-linking: lib
	tests/c/linking/check.sh

needs.valgrind := valgrind
test-valgrind: build/tests/c/all
	UNDER_VALGRIND=1 valgrind --quiet --error-exitcode=1 --leak-check=full $< | tail -n 1
