"""Every case by name, with its size and its target."""

from collections.abc import Callable

from . import jobs, reading, recording
from .lab import Lab
from .recording import bytes_a_call, cost
from .results import Result

Case = Callable[[Lab], Result]

PAIRS = 1_000_000
ROUNDS = 500_000


def mpi_cases(mpi: str) -> dict[str, Case]:
    def exchange(binding: str) -> Case:
        return lambda lab: cost(lab, jobs.exchange(lab, lab.scaled(ROUNDS), mpi, binding), 5)

    def awkward(form: str, rounds: int, ranks: int, factor: float) -> Case:
        return lambda lab: cost(
            lab, jobs.awkward(lab, lab.scaled(rounds), mpi, form, ranks), factor
        )

    return {
        f"mpi_exchange.{mpi}": exchange("c"),
        f"mpi_fortran.{mpi}": exchange("mpi"),
        f"mpi_f08.{mpi}": exchange("mpi_f08"),
        f"mpi_outstanding.{mpi}": awkward("outstanding", ROUNDS, 1, 5),
        f"mpi_pending.{mpi}": awkward("pending", ROUNDS, 1, 5),
        f"mpi_varied.{mpi}": awkward("varied", 200_000, 2, 3),
        f"mpi_pingpong.{mpi}": lambda lab: cost(
            lab, jobs.pingpong(lab, lab.scaled(200_000), mpi), 4, runs=9
        ),
    }


CASES: dict[str, Case] = {
    "lock_loop.1_thread": lambda lab: cost(lab, jobs.lock_loop(lab, lab.scaled(PAIRS)), 8),
    "lock_loop.2_threads": lambda lab: cost(lab, jobs.lock_loop(lab, lab.scaled(PAIRS), 2), 8),
    "distinct_locks": lambda lab: cost(lab, jobs.distinct_locks(lab, lab.scaled(PAIRS)), 3),
    **mpi_cases("openmpi"),
    **mpi_cases("mpich"),
    "start_up": lambda lab: recording.start_up(lab, 5),
    "bytes.lock_loop": lambda lab: bytes_a_call(lab, jobs.lock_loop(lab, PAIRS), 4),
    "bytes.mpi_exchange": lambda lab: bytes_a_call(lab, jobs.exchange(lab, ROUNDS, "openmpi"), 6),
    "bytes.lammps": lambda lab: bytes_a_call(lab, jobs.lammps(4), 9),
    "bytes.hpcc": lambda lab: bytes_a_call(lab, jobs.hpcc(lab), 9),
    "memory.1_thread": lambda lab: recording.memory(lab, 25_000_000, 1),
    "memory.64_threads": lambda lab: recording.memory(lab, 500_000, 64),
    "stats.locks": lambda lab: reading.stats_of_locks(lab, 10),
    "stats.mpi": lambda lab: reading.stats_of_messages(lab, 2),
    "convert.otf2": lambda lab: reading.conversion(lab, "otf2", 2_500_000, 1.5),
    "convert.paje": lambda lab: reading.conversion(lab, "paje", 250_000, 1.5),
    "reader_memory": lambda lab: reading.memory(lab, 256),
    "application.lammps": lambda lab: recording.whole_application(lab, 0.5),
}
