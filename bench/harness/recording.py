"""What recording costs the program: time, disk and memory."""

import math
import os
from functools import partial
from statistics import median, stdev

from . import jobs
from .lab import Lab
from .results import MET, MISSED, UNCLEAR, Result, against_limit, against_peers, amount
from .tracers import (
    HAIRLINE,
    PEERS,
    UNTRACED,
    Job,
    command_of,
    figure_of,
    seconds_of,
    size_of,
    summary_of,
    traced,
)

MEGABYTE = 1e6


def added_to_untraced(
    figures: dict[str, list[float]], notes: list[str], unit: str, factor: float
) -> Result:
    untraced = median(figures.pop(UNTRACED))
    costs = {tracer: median(values) - untraced for tracer, values in figures.items()}
    ours = costs.pop(HAIRLINE)
    others = "".join(f"; {peer} adds {amount(cost, unit)}" for peer, cost in costs.items())
    notes = [f"untraced {amount(untraced, unit)}{others}", *notes]
    return against_peers(ours, costs, unit, factor, notes)


def cost(lab: Lab, job: Job, factor: float, runs: int = 5) -> Result:
    """The time added to each call, round or message, as the job itself measures it."""
    trials = {
        tracer: partial(figure_of, lab, job, tracer, r"([\d.]+) ns/")
        for tracer in (UNTRACED, HAIRLINE, *PEERS)
    }
    return added_to_untraced(*lab.interleave(runs, trials, PEERS), "ns", factor)


def start_up(lab: Lab, factor: float) -> Result:
    job = jobs.lock_loop(lab, 1)
    trials = {
        tracer: lambda tracer=tracer: 1e3 * seconds_of(lab, job, tracer)
        for tracer in (UNTRACED, HAIRLINE, "uftrace")
    }
    return added_to_untraced(*lab.interleave(51, trials, PEERS), "ms", factor)


def bytes_a_call(lab: Lab, job: Job, limit: float) -> Result:
    with traced(lab, job) as (_, trace):
        calls, size = summary_of(lab, trace)["events"], size_of(trace)
    return against_limit(size / calls, limit, "B", [f"{calls:,} calls in {size:,} bytes"])


def memory(lab: Lab, pairs: int, threads: int) -> Result:
    job = jobs.lock_loop(lab, lab.scaled(pairs), threads)

    def peak(tracer: str) -> float:
        with lab.scratch() as trace:
            return lab.peak_bytes(*command_of(lab, job, tracer, trace))

    figures, _ = lab.interleave(3, {name: partial(peak, name) for name in (UNTRACED, HAIRLINE)})
    added = median(figures[HAIRLINE]) - median(figures[UNTRACED])
    return against_limit(added / MEGABYTE, 4 + 0.5 * threads, "MB", [f"{job.calls:,} calls"])


def whole_application(lab: Lab, limit_percent: float) -> Result:
    """Compares runs in pairs. With more ranks than cores, the scheduler would decide the time."""
    job = jobs.lammps(min(len(os.sched_getaffinity(0)), 4))
    trials = {
        tracer: partial(figure_of, lab, job, tracer, r"Loop time of ([\d.]+)")
        for tracer in (UNTRACED, HAIRLINE)
    }
    figures, _ = lab.interleave(100, trials)
    percents = [100 * (ours / base - 1) for base, ours in zip(figures[UNTRACED], figures[HAIRLINE])]
    overhead = median(percents)
    # Two standard errors; that of a median is 1.25 times that of a mean.
    noise = 2 * 1.25 * stdev(percents) / math.sqrt(len(percents))
    verdict = MET if overhead < limit_percent else MISSED
    if abs(overhead - limit_percent) < noise:
        verdict = UNCLEAR
    note = (
        f"noise +-{noise:.2f}% over {len(percents)} pairs of runs on {job.ranks} ranks; "
        f"untraced {amount(median(figures[UNTRACED]), 's')}"
    )
    return Result(f"{overhead:+.2f}%", "", "", f"< {limit_percent:g}%", verdict, [note])
