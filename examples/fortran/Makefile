# Builds the examples against an installed emuq, which pkg-config must be able to find.

FC = gfortran
FFLAGS = -g -O2 -ffpe-trap=invalid,zero,overflow -fcheck=all
EMUQ_FLAGS := $(shell pkg-config --cflags emuq-fortran)
EMUQ_LIBS := $(shell pkg-config --libs emuq-fortran) \
  -Wl,-rpath,$(shell pkg-config --variable=prefix emuq)/lib

.PHONY: run
run: runoff synthetic_weather four_jobs
	./four_jobs
	./synthetic_weather >weather.dat
	rm -f restart.bin
	echo 730 | ./runoff >flow.dat

runoff: runoff.f catchment.f emuq.o
synthetic_weather: synthetic_weather.f catchment.f emuq.o emuqf.o
four_jobs: four_jobs.f emuq.o emuqf.o

runoff synthetic_weather four_jobs:
	$(FC) $(FFLAGS) $(EMUQ_FLAGS) $^ $(EMUQ_LIBS) -o $@

emuq.o: $(shell pkg-config --variable=source emuq-fortran)
	$(FC) $(FFLAGS) -c $<

emuqf.o: $(shell pkg-config --variable=source77 emuq-fortran) emuq.o
	$(FC) $(FFLAGS) -c $<
