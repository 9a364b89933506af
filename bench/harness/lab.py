"""Compiles, runs and times programs in a scratch directory."""

import contextlib
import itertools
import os
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORKLOADS = ROOT / "bench" / "workloads"
TIME_LIMIT_SECONDS = 120
QUICK_DIVISOR = 50

Command = Sequence[str | Path]


class Missing(Exception):
    """Something that a case needs is not installed."""


class Failure(Exception):
    """A command failed, or did not do its work."""


@dataclass(frozen=True)
class Run:
    seconds: float
    output: str


def need(program: str | Path) -> None:
    if not shutil.which(program):
        raise Missing(f"{program} is missing")


def mpi_environment() -> dict[str, str]:
    script = ROOT / "tests" / "mpi_environment.bash"
    listing = subprocess.check_output(["bash", "-c", 'source "$0" && env -0', script])
    settings = (os.fsdecode(entry).partition("=") for entry in listing.split(b"\0") if entry)
    return {name: value for name, _, value in settings if not name.startswith("HAIRLINE_")}


def stop(process: subprocess.Popen[bytes]) -> None:
    """Asks first, so that mpirun takes its ranks along."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            if process.returncode is None:
                os.killpg(process.pid, number)
                process.wait(5)


class Lab:
    def __init__(self, build: Path, directory: Path, quick: bool) -> None:
        self.build = build
        self.hairline = build / "bin" / "hairline"
        self.directory = directory
        self.quick = quick
        self._environment = mpi_environment()
        self._programs: dict[tuple[str, ...], Path] = {}
        self._numbers = itertools.count()

    def scaled(self, count: int) -> int:
        return max(count // QUICK_DIVISOR, 1) if self.quick else count

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        """Yields a path that does not exist yet, and removes what it has become."""
        home = self.directory / f"scratch-{next(self._numbers)}"
        home.mkdir()
        try:
            yield home / "out"
        finally:
            shutil.rmtree(home)

    def run(self, *command: str | Path) -> Run:
        need(command[0])
        output, errors = self.directory / "stdout", self.directory / "stderr"
        with output.open("wb") as stdout, errors.open("wb") as stderr:
            start = time.perf_counter()
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                cwd=self.directory,
                env=self._environment,
                start_new_session=True,
            )
        # wait(timeout) polls, which would blur times of a few milliseconds.
        watchdog = threading.Timer(TIME_LIMIT_SECONDS, stop, [process])
        watchdog.start()
        try:
            status = process.wait()
            seconds = time.perf_counter() - start
        finally:
            watchdog.cancel()
            stop(process)
        if status != 0:
            lines = errors.read_text(errors="replace").splitlines()
            cause = next((line.strip() for line in lines if any(map(str.isalpha, line))), "")
            raise Failure(f"{Path(command[0]).name} ended with status {status}: {cause}")
        return Run(seconds, output.read_text(errors="replace"))

    def peak_bytes(self, *command: str | Path) -> int:
        """Asks time(1), because a child of this process would start from Python's own peak."""
        with self.scratch() as report:
            self.run("time", "--format=%M", f"--output={report}", *command)
            return int(report.read_text()) * 1024

    def compile(self, compiler: str, source: str, *flags: str) -> Path:
        key = (compiler, source, *flags)
        if key not in self._programs:
            program = self.directory / f"{Path(source).stem}_{len(self._programs)}"
            self.run(compiler, "-O2", "-g", "-pthread", *flags, WORKLOADS / source, "-o", program)
            self._programs[key] = program
        return self._programs[key]

    def interleave(
        self, runs: int, trials: dict[str, Callable[[], float]], optional: Sequence[str] = ()
    ) -> tuple[dict[str, list[float]], list[str]]:
        """Repeats the trials in turn, so that a busy spell of the machine hits them all alike.

        Returns their figures, and why each optional trial that failed is left out.
        """
        figures: dict[str, list[float]] = {name: [] for name in trials}
        notes = []
        for turn in range(min(runs, 2) if self.quick else runs):
            for name in list(figures)[:: -1 if turn % 2 else 1]:
                try:
                    figures[name].append(trials[name]())
                except (Missing, Failure) as cause:
                    if name not in optional:
                        raise
                    del figures[name]
                    notes.append(f"{name} is not counted: {cause}")
        return figures, notes
