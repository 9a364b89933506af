"""compare.py STATS EVENTS DEFINITIONS: sets the files `expected.*` against a trace.

STATS is the JSON of `hairline stats`, and the other two are listings by otf2-print. Prints what
differs, and fails if anything does.
"""

import glob
import json
import re
import sys
from collections import Counter, defaultdict

OTF2_OPERATIONS = {
    "broadcast": "BCAST",
    "create_communicator": "CREATE_HANDLE",
    "free_communicator": "DESTROY_HANDLE",
    "get_accumulate": "FETCH_AND_ACCUMULATE",
}


def value_of(word):
    return int(word) if word.isdigit() else word


def read_expected():
    expected = defaultdict(list)
    for path in glob.glob("expected.*"):
        with open(path, encoding="ascii") as lines:
            for kind, *words in map(str.split, lines):
                expected[kind].append(tuple(map(value_of, words)))
    assert expected["call"], "the program has left no expectations"
    return expected


def read_records(events, definitions):
    """Yields each record's type, rank and fields. A peer is given as its rank in the world."""
    with open(definitions, encoding="utf-8") as text:
        ranks = dict(re.findall(r'^LOCATION +(\d+) .*Group: "rank (\d+)"', text.read(), re.M))
    with open(events, encoding="utf-8") as text:
        for kind, location, rest in re.findall(r"^([A-Z_]+) +(\d+) +\d+  (.*)", text.read(), re.M):
            if kind in ("ENTER", "LEAVE") or location not in ranks:
                continue
            fields = {key: value_of(word) for key, word in re.findall(r"(\w[\w ]*): (\w+)", rest)}
            peer = re.search(r'(?:Sender|Receiver|Remote): \d+ \("[^"]*" <(\d+)>\)', rest)
            yield kind, int(ranks[location]), fields | {"peer": peer and int(ranks[peer[1]])}


def sums(rows, keys):
    """Adds up what follows the first `keys` items of the rows."""
    totals = {}
    for row in rows:
        before = totals.get(row[:keys], [0] * len(row))
        totals[row[:keys]] = [a + b for a, b in zip(before, row[keys:])]
    return [(*key, *values) for key, values in totals.items()]


def tables_against_expected(stats, expected):
    def table(name, columns):
        return [tuple(row[column] for column in columns.split()) for row in stats[name]]

    yield "run", table("run", "unmatched_messages lost_events complete"), [(0, 0, True)]
    yield "open_calls", table("open_calls", "function"), []
    yield "functions", table("functions", "name calls"), sums(expected["call"], 1)
    yield "messages", table("messages", "from to count bytes"), sums(
        [(sender, receiver, 1, size) for sender, receiver, _, size in expected["message"]], 2
    )
    yield "matched", [sum(row["matched"] for row in stats["sizes"])], [len(expected["message"])]
    collectives = table("collectives", "operation calls bytes received_bytes")
    yield "collectives", sums(collectives, 1), sums(
        [(name, 1, sent, received) for _, name, sent, received in expected["collective"]], 1
    )
    yield "one_sided", table("one_sided", "from to operation count bytes"), sums(
        [(*key, 1, sent + received) for *key, sent, received in expected["access"]], 3
    )
    files = [
        (way, count, size)
        for way, columns in (("read", "reads read_bytes"), ("write", "writes written_bytes"))
        for count, size in table("files", columns)
        if count
    ]
    yield "files", sums(files, 1), sums([(way, 1, size) for _, way, size in expected["file"]], 1)


def operation(name):
    return OTF2_OPERATIONS.get(name, name.removeprefix("neighbor_").upper())


def records_against_expected(records, expected):
    def found(kinds, names):
        return [
            (rank, *(fields[name] for name in names))
            for kind, rank, fields in records
            if kind in kinds.split()
        ]

    envelope = ("peer", "Tag", "Length")
    yield "sends", found("MPI_SEND MPI_ISEND", envelope), expected["message"]
    yield "receives", found("MPI_RECV MPI_IRECV", envelope), [
        (receiver, sender, *rest) for sender, receiver, *rest in expected["message"]
    ]
    yield "cancellations", found("MPI_REQUEST_CANCELLED", ()), expected["cancelled"]
    yield "requests", found(
        "MPI_ISEND_COMPLETE MPI_IRECV MPI_REQUEST_CANCELLED NON_BLOCKING_COLLECTIVE_COMPLETE",
        ["Request"],
    ), found("MPI_ISEND MPI_IRECV_REQUEST NON_BLOCKING_COLLECTIVE_REQUEST", ["Request"])
    yield "collective records", found(
        "MPI_COLLECTIVE_END NON_BLOCKING_COLLECTIVE_COMPLETE", ("Operation", "Sent", "Received")
    ), [(rank, operation(name), *sizes) for rank, name, *sizes in expected["collective"]]
    yield "accesses", [
        *((rank, peer, "PUT", size, 0) for rank, peer, size in found("RMA_PUT", ("peer", "Bytes"))),
        *((rank, peer, "GET", 0, size) for rank, peer, size in found("RMA_GET", ("peer", "Bytes"))),
        *found("RMA_ATOMIC", ("peer", "Type", "Sent", "Received")),
    ], [(rank, peer, operation(name), *sizes) for rank, peer, name, *sizes in expected["access"]]
    yield "file records", found("IO_OPERATION_COMPLETE", ["Bytes Result"]), [
        (rank, size) for rank, _, size in expected["file"]
    ]


def main():
    expected = read_expected()
    with open(sys.argv[1], encoding="utf-8") as text:
        stats = json.load(text)
    records = list(read_records(*sys.argv[2:]))
    status = 0
    for name, actual, wanted in (
        *tables_against_expected(stats, expected),
        *records_against_expected(records, expected),
    ):
        actual, wanted = Counter(actual), Counter(wanted)
        if actual != wanted:
            print(f"{name}: missing", list((wanted - actual).elements())[:5])
            print(f"{name}: unexpected", list((actual - wanted).elements())[:5])
            status = 1
    return status


sys.exit(main())
