"""Runs a job untraced, under Hairline or under a peer, and checks that its calls were recorded."""

import contextlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .lab import Command, Failure, Lab, Run, need

UNTRACED, HAIRLINE = "untraced", "hairline"
PEERS = ("eztrace", "uftrace")

# Both peers write well over ten bytes a call into these files.
EVENT_FILES = {"eztrace": "*.evt", "uftrace": "*.dat"}
LEAST_BYTES_A_CALL = 4


@dataclass(frozen=True)
class Job:
    command: Command
    calls: int = 1  # the least that a trace of it holds
    mpi: str | None = None
    ranks: int = 1


def command_of(lab: Lab, job: Job, tracer: str, trace: Path) -> Command:
    # Each rank has a uftrace of its own, and each uftrace needs a directory of its own.
    uftrace = 'mkdir -p "$0" && exec uftrace record --no-event --force -d "$0/$$" "$@"'
    prefixes: dict[str, Command] = {
        UNTRACED: [],
        HAIRLINE: [lab.hairline, "run", "-q", "-o", trace],
        "eztrace": ["eztrace", "-t", job.mpi or "pthread", "-o", trace],
        "uftrace": ["sh", "-c", uftrace, trace]
        if job.ranks > 1
        else ["uftrace", "record", "--no-event", "--force", "-d", trace],
    }
    launcher = [f"mpirun.{job.mpi}", "-np", str(job.ranks)] if job.mpi else []
    return [*launcher, *prefixes[tracer], *job.command]


def size_of(trace: Path, pattern: str = "*") -> int:
    return sum(file.stat().st_size for file in trace.rglob(pattern) if file.is_file())


def summary_of(lab: Lab, trace: Path) -> dict[str, Any]:
    output = lab.run(lab.hairline, "stats", "--table", "run", "--format", "json", trace).output
    return dict(json.loads(output)["run"][0])


def check(lab: Lab, job: Job, tracer: str, trace: Path) -> None:
    if tracer == HAIRLINE:
        summary = summary_of(lab, trace)
        if summary["events"] < job.calls or not summary["complete"]:
            raise Failure(f"the trace is incomplete: {summary['events']} of {job.calls} calls")
    elif tracer in PEERS and size_of(trace, EVENT_FILES[tracer]) < LEAST_BYTES_A_CALL * job.calls:
        raise Failure("it does not record these calls")


@contextlib.contextmanager
def traced(lab: Lab, job: Job, tracer: str = HAIRLINE) -> Iterator[tuple[Run, Path]]:
    """Yields the run and its trace, and then removes the trace."""
    if tracer in PEERS:
        need(tracer)
    with lab.scratch() as trace:
        run = lab.run(*command_of(lab, job, tracer, trace))
        check(lab, job, tracer, trace)
        yield run, trace


def figure_of(lab: Lab, job: Job, tracer: str, pattern: str) -> float:
    """The number that the job prints where the pattern has its group."""
    with traced(lab, job, tracer) as (run, _):
        found = re.search(pattern, run.output)
    if not found:
        raise Failure("the program printed no result")
    return float(found[1])


def seconds_of(lab: Lab, job: Job, tracer: str) -> float:
    with traced(lab, job, tracer) as (run, _):
        return run.seconds
