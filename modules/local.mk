builtin_module_sources = \
	modules/builtin.c \
	modules/pthread/functions.def modules/pthread/locks.h modules/pthread/parameters.h \
	modules/pthread/table.c modules/pthread/table.h \
	modules/pthread/threads.c modules/pthread/wrappers.c

mpi_sources = \
	core/arch/stubs.h \
	modules/mpi/abi.h modules/mpi/functions.def modules/mpi/hook.h \
	modules/mpi/attach.c modules/mpi/collectives.c modules/mpi/completions.c \
	modules/mpi/constructors.c modules/mpi/files.c modules/mpi/large_counts.c \
	modules/mpi/messages.c modules/mpi/one_sided.c modules/mpi/persistent.c \
	modules/mpi/probes.c modules/mpi/spawn.c \
	modules/mpi/communicators.c modules/mpi/communicators.h \
	modules/mpi/datatypes.c modules/mpi/datatypes.h \
	modules/mpi/own_locks.c modules/mpi/own_locks.h \
	modules/mpi/rebind.c modules/mpi/rebind.h \
	modules/mpi/stubs.c modules/mpi/stubs.h \
	modules/mpi/world.c modules/mpi/world.h

if HAVE_OPENMPI
private_PROGRAMS += lib/hairline/mpi-openmpi.so
lib_hairline_mpi_openmpi_so_SOURCES = $(mpi_sources)
lib_hairline_mpi_openmpi_so_CFLAGS = $(recorder_cflags) $(OPENMPI_CFLAGS)
lib_hairline_mpi_openmpi_so_LDFLAGS = $(recorder_ldflags)
endif

if HAVE_MPICH
private_PROGRAMS += lib/hairline/mpi-mpich.so
lib_hairline_mpi_mpich_so_SOURCES = $(mpi_sources)
lib_hairline_mpi_mpich_so_CFLAGS = $(recorder_cflags) $(MPICH_CFLAGS)
lib_hairline_mpi_mpich_so_LDFLAGS = $(recorder_ldflags)
endif
