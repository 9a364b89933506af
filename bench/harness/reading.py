"""What reading a trace costs: statistics, conversion and memory."""

from pathlib import Path
from statistics import median

from . import jobs
from .lab import Command, Lab, need
from .recording import MEGABYTE
from .results import MET, MISSED, Result, against_limit, against_peers, amount
from .tracers import HAIRLINE, traced


def stats_against(lab: Lab, trace: Path, peer: str, command: Command, factor: float) -> Result:
    trials = {
        HAIRLINE: lambda: lab.run(lab.hairline, "stats", trace).seconds,
        peer: lambda: lab.run(*command).seconds,
    }
    figures, notes = lab.interleave(5, trials, [peer])
    times = {name: 1e3 * median(values) for name, values in figures.items()}
    return against_peers(times.pop(HAIRLINE), times, "ms", factor, notes)


def stats_of_locks(lab: Lab, factor: float) -> Result:
    job = jobs.lock_loop(lab, lab.scaled(5_000_000))
    with traced(lab, job) as (_, trace), traced(lab, job, "uftrace") as (_, theirs):
        command: Command = ["uftrace", "report", "--no-pager", "-d", theirs]
        return stats_against(lab, trace, "uftrace", command, factor)


def stats_of_messages(lab: Lab, factor: float) -> Result:
    job = jobs.exchange(lab, lab.scaled(1_000_000), "openmpi")
    with traced(lab, job) as (_, trace), lab.scratch() as archive:
        lab.run(lab.hairline, "convert", "-f", "otf2", "-o", archive, trace)
        command: Command = ["otf2-print", "--silent", archive / "traces.otf2"]
        return stats_against(lab, trace, "otf2-print", command, factor)


def conversion(lab: Lab, format_name: str, pairs: int, factor: float) -> Result:
    bare = lab.build / "bench" / f"bare_{format_name}"
    need(bare)
    pairs = lab.scaled(pairs)

    def milliseconds(*command: str | Path) -> float:
        with lab.scratch() as output:
            return 1e3 * lab.run(*command, output).seconds

    with traced(lab, jobs.lock_loop(lab, pairs)) as (_, trace):
        trials = {
            HAIRLINE: lambda: milliseconds(lab.hairline, "convert", trace, "-f", format_name, "-o"),
            "bare": lambda: milliseconds(bare, str(pairs)),
        }
        figures, _ = lab.interleave(5, trials)
    ours, theirs = median(figures[HAIRLINE]), median(figures["bare"])
    return Result(
        amount(ours, "ms"),
        f"bare loop {amount(theirs, 'ms')}",
        f"{ours / theirs:.2f}x",
        f"<= {factor:g}x",
        MET if ours <= factor * theirs else MISSED,
    )


def memory(lab: Lab, limit: float) -> Result:
    job = jobs.lock_loop(lab, lab.scaled(25_000_000), 2)
    with traced(lab, job) as (_, trace):
        peak = lab.peak_bytes(lab.hairline, "stats", trace)
    return against_limit(peak / MEGABYTE, limit, "MB", [f"stats of {job.calls:,} calls"])
