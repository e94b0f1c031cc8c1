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

SUITES += study slurm
needs.study := gfortran
test-study: $(COMMAND)
	$(FC) -std=f2003 $(FORTRAN_WARNINGS) -fsyntax-only examples/seirs/seirs.f90
	FC='$(FC) -std=f2003 $(FORTRAN_WARNINGS)' cli/tests/namelist/run.sh $<
	cli/tests/tutorial.sh $<

# The daemons need root, in namespaces that keep them off the network.
needs.slurm := slurmctld slurmd sbatch munged ip unshare
test-slurm: $(COMMAND)
	cli/tests/slurm.sh $<

# Any build of Chromium or Chrome.
CHROMIUM ?= chromium
SUITES += browser
needs.browser := $(CHROMIUM)
test-browser: $(COMMAND)
	CHROMIUM='$(CHROMIUM)' cli/tests/browser/run.sh $<
