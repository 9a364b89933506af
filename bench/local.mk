include bench/bare.mk

EXTRA_DIST += \
	bench/run \
	bench/harness/__init__.py \
	bench/harness/cases.py \
	bench/harness/jobs.py \
	bench/harness/lab.py \
	bench/harness/reading.py \
	bench/harness/recording.py \
	bench/harness/results.py \
	bench/harness/tracers.py \
	bench/workloads/distinct_locks.c \
	bench/workloads/lammps_imbalanced.in \
	bench/workloads/lock_loop.c \
	bench/workloads/mpi_awkward.c \
	bench/workloads/mpi_exchange.F90 \
	bench/workloads/mpi_exchange.c \
	bench/workloads/mpi_pingpong.c
