"""The programs that are measured."""

from pathlib import Path

from .lab import WORKLOADS, Lab, Missing, need
from .tracers import Job

HPCC_INPUT = Path("/usr/share/doc/hpcc/examples/_hpccinf.txt")


def lock_loop(lab: Lab, pairs: int, threads: int = 1) -> Job:
    program = lab.compile("cc", "lock_loop.c")
    return Job([program, str(pairs), str(threads)], 2 * pairs * threads)


def distinct_locks(lab: Lab, pairs: int) -> Job:
    return Job([lab.compile("cc", "distinct_locks.c"), str(pairs)], 2 * pairs)


def exchange(lab: Lab, rounds: int, mpi: str, binding: str = "c") -> Job:
    if binding == "c":
        program = lab.compile(f"mpicc.{mpi}", "mpi_exchange.c")
    else:
        flags = ["-DF08"] if binding == "mpi_f08" else []
        program = lab.compile(f"mpif90.{mpi}", "mpi_exchange.F90", *flags)
    return Job([program, str(rounds)], 3 * rounds, mpi)


def awkward(lab: Lab, rounds: int, mpi: str, form: str, ranks: int = 1) -> Job:
    program = lab.compile(f"mpicc.{mpi}", "mpi_awkward.c")
    return Job([program, str(rounds), form], 2 * rounds * ranks, mpi, ranks)


def pingpong(lab: Lab, trips: int, mpi: str) -> Job:
    return Job([lab.compile(f"mpicc.{mpi}", "mpi_pingpong.c"), str(trips)], 4 * trips, mpi, 2)


def lammps(ranks: int) -> Job:
    need("lmp")
    command = ["lmp", "-log", "none", "-in", str(WORKLOADS / "lammps_imbalanced.in")]
    return Job(command, mpi="openmpi", ranks=ranks)


def hpcc(lab: Lab) -> Job:
    need("hpcc")
    if not HPCC_INPUT.exists():
        raise Missing(f"{HPCC_INPUT} is missing")
    settings = HPCC_INPUT.read_text()
    if lab.quick:
        settings = settings.replace("1000 ", "200 ", 1)
    (lab.directory / "hpccinf.txt").write_text(settings)
    return Job(["hpcc"], mpi="openmpi", ranks=4)
