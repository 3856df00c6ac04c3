"""Whether each start was in a rightful place, and of the right size and price."""

import re

import campus
from campus import Size
from evidence import Allocation, Evidence, Finding, Findings, Task, marked_home
from records import NOTE, Event, Row

UNITS = {"": 1, "M": 1, "G": 1024}
# For Spillway to see a closure, and take its jobs out of that queue.
UNQUEUE_SECONDS = 1


def allocated(row: Row, name: str) -> float:
    amount = re.search(rf"\b{name}=([\d.]+)([MG]?)", row.AllocTRES)
    return float(amount[1]) * UNITS[amount[2]] if amount else 0


class Start:
    """One allocation, and the homes that its job can have had then."""

    def __init__(self, task: Task, allocation: Allocation, evidence: Evidence) -> None:
        self.task, self.allocation, self.evidence = task, allocation, evidence
        self.job, self.partition, self.row = task.job, allocation.partition, allocation.row
        self.homes = evidence.homes_at(task, allocation)
        self.receiver = campus.receiver_of(self.partition, allocation.node)
        self.by_slurm = allocation.by_slurm or allocation.queued_as[3:] == [self.partition]
        self.has_queued = self.by_slurm or allocation.to_preempt

    def found(self, kind: str, text: str) -> Finding:
        return Finding(kind, f"{text}, for {self.allocation}", self.task, self.allocation)

    def home(self) -> str:
        """If an update came at that very moment, the job's own word decides.

        Its row comes second, since that may have kept the comment of a forgotten start.
        """
        run = self.allocation.run
        claims = [self.told_home() or self.partition if run else "",
                  marked_home(self.row.AdminComment) if self.row else "", self.partition]
        claims += sorted(self.homes, key=lambda home: (not campus.has_route(home, self.receiver), home))
        return next(home for home in claims if home in self.homes)

    def told_home(self) -> str:
        """The home that its script was told, if that was told that it is a guest."""
        run, queued_as = self.allocation.run, self.allocation.queued_as
        if queued_as[3:] == [self.partition] and self.partition not in self.homes:
            return queued_as[1]
        return run.mark.spillway_from if run else ""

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
        # Jobs could preempt it in a scavenger partition, and no option allows that.
        if (self.job.opted_out or campus.PARTITIONS[self.receiver].over
                or not campus.has_route(home, self.receiver)):
            yield self.found("route", f"it may not come from {home} to {self.receiver}")
        if self.partition != (campus.lender(self.receiver).via or self.receiver):
            yield self.found("route", "it did not use the guest partition")
        if self.receiver in self.homes and len(self.job.homes) > 1 and not self.task.tried("rehome"):
            yield self.found("route", f"it names {self.receiver} itself")
        for closure in self.closures(home):
            if (closure.began + UNQUEUE_SECONDS * self.has_queued < self.allocation.start
                    and self.allocation.latest_start < closure.ended):
                yield self.found("route", f"{closure.target} had {closure.detail}")

    def closures(self, home: str) -> list[Event]:
        """An owner's access is not its guests', and a job that queues twice was admitted before."""
        barring = {home: "State=DOWN", self.receiver: "State=",
                   self.partition: "State=" * self.has_queued}
        return [one for name, how in barring.items() for one in self.evidence.by_target.get(name, [])
                if one.detail.startswith(how)]

    def check_second_queue(self) -> Findings:
        if not campus.lets_queue(self.receiver):
            yield self.found("queued", f"no job may queue in {self.receiver} too")
        if len(self.job.homes) > 1 and not self.task.tried("rehome"):
            yield self.found("queued", "its user had named several partitions")
        # Only its script tells whether a job that could have queued to preempt did so.
        for_patience = not campus.lets_preempt(self.receiver) or "patience" in self.allocation.queued_as
        waited = self.allocation.start - int(self.job.began)
        if for_patience and waited < campus.lender(self.receiver).patience:
            yield self.found("queued", f"it had waited only {waited} s")

    def may_have_note(self) -> bool:
        """A note stays on a job, unless slurmctld comes back from a kill without it."""
        cleared = max((crash.down for crash in self.evidence.crashes
                       if crash.down < self.allocation.latest_start
                       and (entry := crash.queue.get(self.task.name)) and entry.comment != NOTE),
                      default=0)
        return any(note.began > cleared for note in self.task.tried("note"))

    def check_markers(self, home: str) -> Findings:
        wanted, run = "" if home == self.partition else home, self.allocation.run
        if (self.row and self.row.End.isdigit() and marked_home(self.row.AdminComment) != wanted
                and not self.evidence.went_unmarked(self.allocation)):
            yield self.found("marker", f"its home is {home}, and it has '{self.row.AdminComment}'")
        if self.row and self.row.AdminComment == NOTE and not self.may_have_note():
            yield self.found("marker", "it has a note that the job no longer had")
        if not run:
            return
        told = [run.mark.spillway_from, self.allocation.queued_as[1:]]
        if wanted and self.by_slurm:
            # Slurm logs no id that sbatch never told.
            fine = told == ["", [home, self.receiver, self.partition]] and (
                self.allocation.by_slurm or not self.job.id)
        else:
            # A job that queued twice can have started at home.
            fine = told[0] == wanted and not (wanted and told[1])
        if not fine:
            yield self.found("environment", f"its home is {home}, and SPILLWAY_FROM='{told[0]}', "
                             f"SPILLWAY_QUEUED='{run.mark.spillway_queued}'")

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
        size = home_size = campus.size_at(home, self.job)
        # A job that queues twice gets the receiver's default, which must be no less. After a
        # kill, the log can still show it in a queue that it has left.
        if self.by_slurm or self.has_queued and allocated(row, "mem") != size.memory:
            default = campus.size_at(self.partition, self.job).memory
            size = size._replace(memory=max(size.memory, default))
        for kind, tres, wanted in zip(Size._fields, ("cpu", "mem", "gres/gpu"), size):
            if allocated(row, tres) != wanted:
                yield self.found(kind, f"it had {row.AllocTRES}, not {tres}={wanted} as in {home}")
        price, at_home = campus.billing(self.partition, size), campus.billing(home, home_size)
        if allocated(row, "billing") != price:
            yield self.found("billing", f"it had {row.AllocTRES}, not billing={price}")
        if price > at_home:
            yield self.found("dearer", f"it costs {price}, and {at_home} in {home}")

    def check(self) -> Findings:
        home = self.home()
        yield from self.check_place()
        if self.allocation.ends:
            yield from self.check_time()
        # It keeps a guest's markers, and gets whatever Slurm gives it there.
        if self.evidence.was_left(self.task, self.allocation):
            return
        if home != self.partition:
            yield from self.check_route(home)
            yield from self.check_second_queue() if self.has_queued else []
        yield from self.check_markers(home)
        if self.row:
            yield from self.check_size(home, self.row)


def check(evidence: Evidence) -> Findings:
    for task in evidence.tasks.values():
        for allocation in task.allocations:
            yield from Start(task, allocation, evidence).check()
