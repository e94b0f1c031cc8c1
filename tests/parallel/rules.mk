# The programs that use MPI and OpenMP.

MPICC ?= mpicc
MPIFC ?= mpifort
PARALLEL := build/examples/parallel
PARALLEL_C := $(addprefix $(PARALLEL)/c/,filter smc2)
PARALLEL_FORTRAN := $(addprefix $(PARALLEL)/fortran/,filter smc2)
# A fused multiply-add in only the vector part of a loop would make the bits depend on the shares.
PARALLEL_FLAGS := -O2 -ffp-contract=off -fopenmp

$(PARALLEL_C): $(PARALLEL)/c/%: examples/parallel/%.c examples/parallel/support.h $(LIBRARY) $(HEADERS)
	@mkdir -p $(@D)
	$(MPICC) -std=c99 $(C_WARNINGS) -Werror $(PARALLEL_FLAGS) -Iinclude $< $(LIBRARY) $(SYSTEM_LIBS) -o $@

PARALLEL_FC = $(MPIFC) -std=f2008 $(FORTRAN_WARNINGS) $(PARALLEL_FLAGS) -I$(FORTRAN)/fast -J$(@D)

$(PARALLEL)/fortran/support.o: examples/parallel/support.f90 $(FORTRAN)/fast/emuq.o
	@mkdir -p $(@D)
	$(PARALLEL_FC) -c $< -o $@

$(PARALLEL_FORTRAN): $(PARALLEL)/fortran/%: examples/parallel/%.f90 $(PARALLEL)/fortran/support.o \
  $(FORTRAN)/fast/emuq.o $(LIBRARY)
	$(PARALLEL_FC) $^ $(SYSTEM_LIBS) -o $@

SUITES += mpi
needs.mpi := $(MPICC) $(MPIFC) mpirun
test-mpi: $(PARALLEL_C) $(PARALLEL_FORTRAN)
	tests/parallel/check.sh $(PARALLEL)/c $(PARALLEL)/fortran

.PHONY: parallel-scaling
parallel-scaling: $(PARALLEL_C) $(PARALLEL_FORTRAN)
	@benches/parallel.sh $(PARALLEL)/c $(PARALLEL)/fortran
