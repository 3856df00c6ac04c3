"""Whether each start was in a rightful place, and of the right size and price."""

import re

import campus
from campus import Size
from evidence import Allocation, Evidence, Finding, Findings, Task, marked_home
from records import NOTE, Row

UNITS = {"": 1, "M": 1, "G": 1024}


def allocated(row: Row, name: str) -> float:
    amount = re.search(rf"\b{name}=([\d.]+)([MG]?)", row.AllocTRES)
    return float(amount[1]) * UNITS[amount[2]] if amount else 0


class Start:
    """One allocation, and the homes that its job can have had then."""

    def __init__(self, task: Task, allocation: Allocation, evidence: Evidence) -> None:
        self.task, self.allocation, self.evidence = task, allocation, evidence
        self.job, self.partition, self.row = task.job, allocation.partition, allocation.row
        self.homes = evidence.homes_at(task, allocation)

    def found(self, kind: str, text: str) -> Finding:
        return Finding(kind, f"{text}, for {self.allocation}", self.task, self.allocation)

    def home(self) -> str:
        """If an update came at that very moment, the job's own word decides.

        Its row comes second, since that may have kept the comment of a forgotten start.
        """
        run = self.allocation.run
        claims = [run.mark.spillway_from or self.partition if run else "",
                  marked_home(self.row.AdminComment) if self.row else "", self.partition]
        return next(home for home in claims + sorted(self.homes) if home in self.homes)

    def check_place(self) -> Findings:
        run, ends = self.allocation.run, self.allocation.ends
        minutes = int(ends[0].minutes) if ends and ends[0].minutes.isdigit() else 0
        if not campus.admits(self.partition, self.job, minutes):
            yield self.found("right", f"the partition does not admit {self.job}")
        if not campus.has_node(self.partition, self.allocation.node):
            yield self.found("right", f"the partition has no node {self.allocation.node}")
        if run and run.mark.partition != self.partition:
            yield self.found("right", f"the script was told {run.mark.partition}")

    def check_route(self, home: str) -> Findings:
        if (self.job.opted_out or self.partition == campus.SCAVENGER
                or not campus.has_route(home, self.partition)):
            yield self.found("route", f"it may not come from {home}")
        closures = self.evidence.by_target.get(self.partition, []) + [
            one for one in self.evidence.by_target.get(home, []) if one.detail == "State=DOWN"]
        for closure in closures:
            if closure.began < self.allocation.start and self.allocation.latest_start < closure.ended:
                yield self.found("route", f"{closure.target} had {closure.detail}")

    def may_have_note(self) -> bool:
        """A note stays on a job, unless slurmctld comes back from a kill without it."""
        cleared = max((crash.down for crash in self.evidence.crashes
                       if crash.down < self.allocation.latest_start
                       and (entry := crash.queue.get(self.task.name)) and entry.comment != NOTE),
                      default=0)
        return any(note.began > cleared for note in self.task.tried("note"))

    def check_markers(self, home: str) -> Findings:
        wanted, run = "" if home == self.partition else home, self.allocation.run
        if self.row and self.row.End.isdigit() and marked_home(self.row.AdminComment) != wanted:
            yield self.found("marker", f"its home is {home}, and it has '{self.row.AdminComment}'")
        if self.row and self.row.AdminComment == NOTE and not self.may_have_note():
            yield self.found("marker", "it has a note that the job no longer had")
        if run and run.mark.spillway_from != wanted:
            yield self.found("environment",
                             f"its home is {home}, and SPILLWAY_FROM='{run.mark.spillway_from}'")

    def check_time(self) -> Findings:
        ends = self.allocation.ends
        limits = {one or str(campus.minutes_of(self.job)) for one in self.evidence.values_at(
            self.task, "shorten", self.allocation.start, ends[-1].end + 1)}
        given = {ends[0].minutes}
        # A requeue can take a default limit away again before slurmdbd hears of it.
        if self.row and self.row.TimelimitRaw != "Partition_Limit":
            given.add(self.row.TimelimitRaw)
        for minutes in given - limits:
            yield self.found("time", f"it had {minutes} minutes, not {' or '.join(sorted(limits))}")

    def check_size(self, home: str, row: Row) -> Findings:
        size = campus.size_at(home, self.job)
        for kind, tres, wanted in zip(Size._fields, ("cpu", "mem", "gres/gpu"), size):
            if allocated(row, tres) != wanted:
                yield self.found(kind, f"it had {row.AllocTRES}, not {tres}={wanted} as in {home}")
        price, at_home = campus.billing(self.partition, size), campus.billing(home, size)
        if allocated(row, "billing") != price:
            yield self.found("billing", f"it had {row.AllocTRES}, not billing={price}")
        if price > at_home:
            yield self.found("dearer", f"it costs {price}, and {at_home} in {home}")

    def check(self) -> Findings:
        home = self.home()
        yield from self.check_place()
        if home != self.partition:
            yield from self.check_route(home)
        yield from self.check_markers(home)
        if self.allocation.ends:
            yield from self.check_time()
        if self.row:
            yield from self.check_size(home, self.row)


def check(evidence: Evidence) -> Findings:
    for task in evidence.tasks.values():
        for allocation in task.allocations:
            yield from Start(task, allocation, evidence).check()
