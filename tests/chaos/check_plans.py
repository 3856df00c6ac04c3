"""Promise 2: a guest preempts nothing and delays no planned start in the receiver.

Both are read from lines that Slurm itself logs. Stock backfill logs its whole
plan in each cycle, and the plan stands until the next one.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import campus
from evidence import Allocation, Evidence, Finding, Findings, Task
from records import parse_time

CYCLE = (r"backfill: (?:\w+: )?(?:BACKFILL: )?(?:(beginning|completed testing|yielding locks)|"
         r"JobId=([\d_()]+) to start at (\S+), end at \S+ on nodes (\S+) in partition (\S+))")


class Planned(NamedTuple):
    start: float
    node: str


@dataclass
class Cycle:
    began: float
    # By partition, and then by what follows JobId=.
    plan: defaultdict[str, dict[str, Planned]] = field(default_factory=lambda: defaultdict(dict))
    ended: float = float("inf")


def read_cycles(evidence: Evidence) -> list[Cycle]:
    """A cycle that gave up its locks, or never ended, counts as having no plan."""
    cycles: list[Cycle] = []
    current = Cycle(0)
    for at, line in evidence.log(CYCLE):
        if line[1] == "beginning":
            cycles.append(Cycle(at))
            current = Cycle(at)
        elif line[1] == "yielding locks":
            current = Cycle(0)
        elif line[1] and current.began:
            current.ended, cycles[-1] = at, current
        elif not line[1]:
            current.plan[line[5]].setdefault(line[2], Planned(parse_time(line[3]), line[4]))
    return cycles


def guests(evidence: Evidence) -> Iterator[tuple[Task, Allocation]]:
    for task in evidence.tasks.values():
        for one in task.allocations:
            if one.ends and one.partition not in evidence.homes_at(task, one):
                yield task, one


def cycles_around(guest: Allocation, cycles: list[Cycle], evidence: Evidence) -> list[Cycle]:
    """Those whose plan can have stood as the guest started, and then the next one.

    There are none if an outage or a failure of the node can have voided the plan.
    """
    first = bisect_left(cycles, float(guest.start), key=lambda cycle: cycle.began) - 1
    if first >= 0 and cycles[first].ended >= guest.start:
        first -= 1
    last = bisect_right(cycles, guest.latest_start, key=lambda cycle: cycle.began)
    if first < 0 or last == len(cycles):
        return []
    faults = [(one.began, one.ended) for one in evidence.outages]
    faults += [(one.began, one.ended) for one in evidence.by_target.get(guest.node, [])]
    if any(began <= cycles[last].began and cycles[first].began <= ended for began, ended in faults):
        return []
    return cycles[first:last + 1]


def steady_waiters(partition: str, around: list[Cycle],
                   evidence: Evidence) -> Iterator[tuple[Task, Planned]]:
    """The jobs that waited untouched throughout, planned for one node, and their latest start."""
    for name, first in around[0].plan[partition].items():
        plans = [cycle.plan[partition].get(name) for cycle in around]
        waiter = evidence.task_called(name)
        if not waiter or len(waiter.job.homes) > 1 or not all(plans):
            continue
        began, ended = around[0].began, around[-1].began
        if any(one.began <= ended and began <= one.ended for one in waiter.events) or any(
                began - 1 <= one.start <= ended - 1 for one in waiter.allocations):
            continue
        *before, after = (plan for plan in plans if plan)
        does_as_well_elsewhere = after.node != first.node and after.start <= max(before).start
        if all(plan.node == first.node for plan in before) and not does_as_well_elsewhere:
            yield waiter, max(before)


def contested(evidence: Evidence) -> Iterator[tuple[Task, Allocation, Task, Planned]]:
    """Each guest with each job that was planned in its receiver as it started."""
    cycles = read_cycles(evidence)
    for task, guest in guests(evidence):
        if around := cycles_around(guest, cycles, evidence):
            for waiter, planned in steady_waiters(guest.partition, around, evidence):
                yield task, guest, waiter, planned


def check_delays(evidence: Evidence) -> Findings:
    for task, guest, waiter, planned in contested(evidence):
        if planned.node != guest.node or not guest.ends[0].minutes.isdigit():
            continue
        until = guest.start + 60 * int(guest.ends[0].minutes)
        needs, node = campus.size_at(guest.partition, waiter.job), campus.PARTITIONS[guest.partition]
        if until > planned.start and (guest.ends[0].cpus + needs.cpus > node.cpus
                                      or task.job.gpus + needs.gpus > node.gpus):
            yield Finding("delayed", f"{guest} holds {guest.node} until {until}, and {waiter.name} "
                          f"was to have it at {planned.start:.0f}", task, guest)


def check_preemptions(evidence: Evidence) -> Findings:
    """The preemptor must be at home in the partition whose node it clears."""
    for at, line in evidence.log(r"preempted JobId=(\S+) .* to reclaim resources for JobId=(\S+)"):
        victim = evidence.task_called(line[1])
        owners = {campus.owner(end.node) for end in (victim.ends if victim else [])
                  if end.state == "PREEMPTED" and abs(end.end - at) < 2} or campus.PREEMPTORS
        homes = evidence.homes_of_named(line[2], at)
        if homes is not None and not homes & owners:
            yield Finding("preempted", line.string)


def check(evidence: Evidence) -> Findings:
    yield from check_delays(evidence)
    yield from check_preemptions(evidence)
