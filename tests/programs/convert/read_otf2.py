"""Reads an OTF2 archive with python3-otf2, asserts what its readers rely on, and sums it up as JSON."""

import json
import sys
from collections import Counter, defaultdict

import otf2

# In version 3.0.2, InterComm wrongly inherits the fields of Comm, and no such definition loads.
InterComm = otf2.definitions.InterComm
InterComm._fields = InterComm._fields[:1] + InterComm._fields[-4:]

SENDS = ("MpiSend", "MpiIsend")
RECEIVES = ("MpiRecv", "MpiIrecv")
# The records that end something and those that begin it, with the fields that pair them.
ENDINGS = {
    "MpiIsendComplete": ("request_id",),
    "MpiIrecv": ("request_id",),
    "MpiRequestCancelled": ("request_id",),
    "NonBlockingCollectiveComplete": ("request_id",),
    "ThreadReleaseLock": ("lock_id", "acquisition_order"),
    "IoOperationComplete": ("handle", "matching_id"),
    "RmaOpCompleteNonBlocking": ("win", "matching_id"),
}
BEGINNINGS = {
    "MpiIsend": ("request_id",),
    "MpiIrecvRequest": ("request_id",),
    "NonBlockingCollectiveRequest": ("request_id",),
    "ThreadAcquireLock": ("lock_id", "acquisition_order"),
    "IoOperationBegin": ("handle", "matching_id"),
    "RmaPut": ("win", "matching_id"),
    "RmaGet": ("win", "matching_id"),
    "RmaAtomic": ("win", "matching_id"),
}
BYTE_FIELDS = ("bytes", "bytes_sent", "bytes_result", "size_sent")


def constant(value):
    return str(value).split(".")[-1]


def peers(communicator, process):
    if not isinstance(communicator, InterComm):
        return communicator.group.members
    first, second = communicator.groupA.members, communicator.groupB.members
    return second if any(member.group is process for member in first) else first


class Summary:
    def __init__(self):
        self.records = Counter()
        self.bytes = Counter()
        self.calls = Counter()
        self.ends = Counter()
        self.collectives = Counter()
        self.sites = defaultdict(set)
        self.seen = Counter()
        self.times = {}
        self.stacks = defaultdict(list)
        self.begun = set()
        self.threads = defaultdict(set)
        self.sends = defaultdict(list)
        self.receives = defaultdict(list)
        self.posted = {}

    def add(self, location, event):
        kind = type(event).__name__
        assert event.time >= self.times.get(location, 0), event
        self.times[location] = event.time
        self.seen[location] += 1
        self.records[kind] += 1
        self.bytes[kind] += sum(getattr(event, field, 0) for field in BYTE_FIELDS)
        notes = {key.name: value for key, value in (event.attributes or {}).items()}
        self.pair(kind, location.group, event)
        if kind in ("Enter", "Leave"):
            self.add_call(kind, location, event, notes)
        elif kind in SENDS + RECEIVES + ("MpiIrecvRequest",):
            self.add_message(kind, location.group, event)
        elif kind in ("MpiCollectiveEnd", "NonBlockingCollectiveComplete"):
            words = [*notes, constant(event.collective_op), event.communicator.name]
            self.collectives[" ".join(words)] += 1
        elif hasattr(event, "thread_contingent"):
            self.threads[kind].add((event.thread_contingent, event.sequence_count))

    def pair(self, kind, process, event):
        fields = BEGINNINGS.get(kind) or ENDINGS.get(kind)
        if fields:
            key = (process, fields, *(getattr(event, field) for field in fields))
            (self.begun.add if kind in BEGINNINGS else self.begun.remove)(key)

    def add_call(self, kind, location, event, notes):
        name = event.region.name
        if kind == "Enter":
            self.stacks[location].append(event.region)
            site = notes["SOURCE_CODE_LOCATION"]
            self.sites[name].add(f"{site.file.split('/')[-1]}:{site.line_number}")
            return
        assert self.stacks[location].pop() is event.region, event
        self.calls[name] += notes.get("calls", 1)
        if "end" in notes:
            self.ends[f"{name} {notes['end']}"] += 1

    def add_message(self, kind, process, event):
        if kind == "MpiIrecvRequest":
            self.posted[process, event.request_id] = self.records.total()
            return
        members = peers(event.communicator, process)
        if kind in SENDS:
            key = (process.name, members[event.receiver].group.name)
            self.sends[key, event.communicator, event.msg_tag].append(event)
        else:
            key = (members[event.sender].group.name, process.name)
            order = self.posted.pop((process, event.request_id)) if kind == "MpiIrecv" else None
            self.receives[key, event.communicator, event.msg_tag].append(
                (order or self.records.total(), event)
            )

    def match(self):
        messages, unmatched = defaultdict(lambda: [0, 0]), 0
        for channel in self.sends.keys() | self.receives.keys():
            sends, receives = self.sends[channel], sorted(self.receives[channel])
            unmatched += abs(len(sends) - len(receives))
            for send, (_, receive) in zip(sends, receives):
                assert send.msg_length == receive.msg_length and send.time <= receive.time, receive
                totals = messages[" > ".join(channel[0])]
                totals[0] += 1
                totals[1] += send.msg_length
        return messages, unmatched

    def finish(self, definitions):
        assert not any(self.stacks.values())
        assert self.records["MpiCollectiveBegin"] == self.records["MpiCollectiveEnd"]
        joined = {end for end in self.threads["ThreadEnd"] if end[1] != 2**64 - 1}
        assert joined == self.threads["ThreadWait"]
        clock = definitions.clock_properties
        for location in definitions.locations:
            assert location.number_of_events == self.seen[location], location
            assert self.times.get(location, 0) < clock.global_offset + clock.trace_length
        messages, unmatched = self.match()
        return {
            "records": self.records,
            "bytes": +self.bytes,
            "calls": self.calls,
            "ends": self.ends,
            "collectives": self.collectives,
            "messages": messages,
            "unmatched": unmatched,
            "unfinished": len(self.begun),
            "sites": {name: sorted(sites) for name, sites in self.sites.items()},
            "regions": {
                region.name: f"{constant(region.paradigm)} {constant(region.region_role)}"
                for region in definitions.regions
            },
            "locations": [
                [location.group.name, location.name, location.number_of_events]
                for location in definitions.locations
            ],
        }


def main():
    summary = Summary()
    with otf2.reader.open(sys.argv[1]) as archive:
        for location, event in archive.events:
            summary.add(location, event)
        json.dump(summary.finish(archive.definitions), sys.stdout, sort_keys=True)


main()
