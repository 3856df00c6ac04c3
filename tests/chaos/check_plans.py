"""Promise 2: a guest delays no planned start in the receiver, and preempts only where allowed.

Both are read from lines that Slurm itself logs. Stock backfill logs its whole
plan in each cycle, and the plan stands until the next one.
"""

import re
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
            if one.ends and evidence.is_guest(task, one):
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
        if partition not in evidence.homes_between(waiter, began, ended):
            continue
        if any(one.began <= ended and began <= one.ended for one in waiter.events) or any(
                began - 1 <= one.start <= ended - 1 for one in waiter.allocations):
            continue
        *before, after = (plan for plan in plans if plan)
        does_as_well_elsewhere = after.node != first.node and after.start <= max(before).start
        if all(plan.node == first.node for plan in before) and not does_as_well_elsewhere:
            yield waiter, max(before)


def contested(evidence: Evidence) -> Iterator[tuple[Task, Allocation, Task, Planned]]:
    """Each guest that Spillway started, with each job that was then planned in its partition."""
    cycles = read_cycles(evidence)
    for task, guest in guests(evidence):
        if not guest.by_slurm and (around := cycles_around(guest, cycles, evidence)):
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


def preemptions(evidence: Evidence) -> Iterator[tuple[float, re.Match[str], list[tuple[str, str]]]]:
    """Each line of Slurm's about one, with the partitions and nodes that the victim can have had."""
    anywhere = [(name, f"{owner}-1") for name, one in campus.PARTITIONS.items() for owner in one.over]
    for at, line in evidence.log(r"preempted JobId=(\S+) .* to reclaim resources for JobId=(\S+)"):
        victim = evidence.task_called(line[1])
        yield at, line, [(end.partition, end.node) for end in (victim.ends if victim else [])
                         if end.state == "PREEMPTED" and abs(end.end - at) < 2] or anywhere


def may_preempt_as_guest(task: Task | None, homes: set[str], victim: str, node: str) -> bool:
    owner = campus.owner(node)
    return (campus.lets_preempt(owner) and any(campus.has_route(home, owner) for home in homes)
            and campus.outranks(campus.lender(owner).via or owner, victim, node)
            and not (task and task.job.opted_out))


def check_preemptions(evidence: Evidence) -> Findings:
    """The preemptor must be at home on the node, or its owner must let such a guest preempt."""
    for at, line, places in preemptions(evidence):
        homes, task = evidence.homes_of_named(line[2], at), evidence.task_called(line[2])
        if homes is None:
            continue
        left_in = {name for name in campus.PARTITIONS if task and evidence.is_left_in(name, task, at)}
        if not any(may_preempt_as_guest(task, homes, *place)
                   or any(campus.outranks(name, *place) for name in homes | left_in)
                   for place in places):
            yield Finding("preempted", line.string)


def check(evidence: Evidence) -> Findings:
    yield from check_delays(evidence)
    yield from check_preemptions(evidence)
