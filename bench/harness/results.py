"""A measurement held against its target, and the line that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

MET, MISSED, UNCLEAR = "met", "MISSED", "within the noise"


@dataclass(frozen=True)
class Result:
    ours: str
    theirs: str
    ratio: str
    target: str
    verdict: str
    notes: Sequence[str] = ()


HEADINGS = Result("hairline", "best peer", "ratio", "target", "")


def amount(value: float, unit: str) -> str:
    return f"{value:.0f} {unit}" if abs(value) >= 100 else f"{value:.3g} {unit}"


def against_peers(
    ours: float, peers: dict[str, float], unit: str, factor: float, notes: Sequence[str]
) -> Result:
    """Ours has to be `factor` times less than the least of the peers'."""
    target = f"{factor:g}x less"
    if not peers:
        return Result(amount(ours, unit), "none", "", target, "no peer", notes)
    best = min(peers, key=peers.__getitem__)
    theirs = f"{best} {amount(peers[best], unit)}"
    if ours <= 0 or peers[best] <= 0:
        return Result(amount(ours, unit), theirs, "", target, UNCLEAR, notes)
    ratio = peers[best] / ours
    verdict = MET if ratio >= factor else MISSED
    return Result(amount(ours, unit), theirs, f"{ratio:.1f}x", target, verdict, notes)


def against_limit(ours: float, limit: float, unit: str, notes: Sequence[str] = ()) -> Result:
    verdict = MET if ours <= limit else MISSED
    return Result(amount(ours, unit), "", "", f"<= {limit:g} {unit}", verdict, notes)


def show(case: str, result: Result) -> None:
    line = f"{case:<27}{result.ours:>12}  {result.theirs:<21}{result.ratio:>6}  {result.target:<11}"
    print(f"{line} {result.verdict}".rstrip(), flush=True)
    for note in result.notes:
        print(f"    {note}", flush=True)
