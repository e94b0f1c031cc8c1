# The emuq command.

COMMAND := build/bin/emuq
# The tests share the profile, so that the command is built once.
COMMAND_BUILD := --locked --profile command --package emuq-cli --target-dir $(CARGO_TARGET_DIR)

.PHONY: command
command: $(COMMAND)

$(CARGO_TARGET_DIR)/command/emuq: FORCE
	@$(CARGO) build $(COMMAND_BUILD)

$(COMMAND): $(CARGO_TARGET_DIR)/command/emuq
	install -D $< $@

INSTALLS += install-command
install-command: $(COMMAND)
	install -D $< '$(DESTDIR)$(PREFIX)/bin/emuq'

SUITES += command
needs.command := $(firstword $(CC))
test-command: $(COMMAND)
	$(CARGO) test $(COMMAND_BUILD)
	CC='$(CC)' cli/tests/manual.sh $(COMMAND)
