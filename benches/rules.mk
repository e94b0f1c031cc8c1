# Benchmarks. They are never part of `make test`.

PEERS_PYTHON ?= build/peers/bin/python

.PHONY: accuracy compare bench bench-large matching-accuracy overhead overhead-c overhead-analyses

build/peers/bin/python: benches/peers/requirements.txt
	python3.11 -m venv build/peers
	build/peers/bin/pip install --quiet -r $<
	build/peers/bin/pip install --quiet --no-deps particles==0.4
	touch -h $@

# Only the table goes to standard output.
compare:
	@$(MAKE) --no-print-directory lib $(PEERS_PYTHON) >&2
	@$(PEERS_PYTHON) benches/peers/run.py $(JOBS)

# HALVES may be "tuning", "reported" or "blind"; the default is all three.
accuracy:
	@$(MAKE) --no-print-directory lib $(PEERS_PYTHON) >&2
	@OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONPATH=benches/peers \
	  $(PEERS_PYTHON) benches/accuracy/accuracy.py $(HALVES)

bench:
	$(CARGO) bench --locked --package emuq --bench sampling --bench emulation

overhead: overhead-c overhead-fortran overhead-r overhead-matlab

overhead-c: build/benches/overhead/overhead
	@$<

# Fitting and analysis, from each language.
overhead-analyses: build/benches/overhead/analyses build/fortran/fast/analyses \
  build/r/library/emuq/DESCRIPTION build/matlab/toolbox/emuq_gateway.mex
	@$<
	@$(word 2,$^)
	@$(RSCRIPT) benches/overhead/analyses.R
	@$(IN_OCTAVE) --path $(abspath benches/overhead) --eval analyses

# CASES keeps the cases whose names hold any of its words, and may give a number of runs.
bench-large:
	@$(CARGO) bench --quiet --locked --package emuq --bench large -- $(CASES)

# CASES may give a number of seeds, and the names of problems.
.PHONY: gp-abc-accuracy
gp-abc-accuracy:
	@CASES='$(CASES)' $(CARGO) test --quiet --locked --test abc gp_abc::accuracy -- --ignored --nocapture

# CASES may give a number of seeds, and then the names of problems.
matching-accuracy:
	@$(CARGO) bench --quiet --locked --package emuq --bench matching -- $(CASES)

# CASES may give a number of seeds, the names of problems, and "pyabc" for a small run of it.
.PHONY: abc-efficiency
abc-efficiency:
	@$(MAKE) --no-print-directory lib $(PEERS_PYTHON) >&2
	@OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONPATH=benches/peers \
	  $(PEERS_PYTHON) benches/abc/efficiency.py $(CASES)

.PHONY: state-space-scaling state-space-coverage
state-space-scaling:
	@$(CARGO) bench --quiet --locked --package emuq --bench state_space

state-space-coverage:
	$(CARGO) test --locked --package emuq --test state_space sampler -- --ignored --nocapture
