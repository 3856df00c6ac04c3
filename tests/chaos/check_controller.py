"""What slurmctld's own counters and output say about it."""

import re

import campus
from evidence import Evidence, Finding, Findings, Leak, Task

# These add up past use, and never return.
CUMULATIVE = {"GrpTRESMins", "GrpWall"}


def check_counters(evidence: Evidence) -> Findings:
    """Each report was taken with an empty queue."""
    for at, report in evidence.records("counters") or [(0, "")]:
        if " GrpJobs=" not in report:
            yield Finding("counter", "none were recorded")
        for line in report.splitlines():
            owner = dict(re.findall(r"\b(QOS|Account|UserName|Partition)=(\w+)", line))
            for name, value in re.findall(r"\b((?:Grp|Max)\w+)=(\S+)", line):
                used = sum(map(int, re.findall(r"\((\d+)\)", value)))
                if used and name not in CUMULATIVE:
                    text = f"{' '.join(owner.values())} has {name}={value} at {at:.0f}"
                    yield Finding("counter", text, leak=Leak(at, owner, name, used))
    for _, line in evidence.log("underflow"):
        yield Finding("counter", line.string)


def has_queued_in(partition: str, homes: set[str], task: Task | None, at: float) -> bool:
    """Whether the job can have queued there too. If its script ran, that must say so."""
    one = task.started_at(at, partition) if task else None
    return (not one or not one.run or one.queued_as[3:] == [partition]) and any(
        campus.lets_queue(name) and (lender.via or name) == partition and campus.has_route(home, name)
        for name, lender in campus.LENDERS.items() for home in homes)


def check_own_starts(evidence: Evidence) -> Findings:
    for at, line in evidence.own_starts:
        homes, task = evidence.homes_of_named(line[1], at), evidence.task_called(line[1])
        if not (homes is None or line[2] in homes or has_queued_in(line[2], homes, task, at)
                or task and evidence.is_left_in(line[2], task, at)):
            yield Finding("stayed", line.string)


def check(evidence: Evidence) -> Findings:
    yield from check_counters(evidence)
    yield from check_own_starts(evidence)
    for line in evidence.lines("log/slurmctld.log"):
        if "error: sched/spillway: audit" in line:
            yield Finding("audit", line)
    for line in evidence.lines("log/slurmctld.out"):
        if re.search(r"SUMMARY: \w+Sanitizer|runtime error:", line):
            yield Finding("sanitizer", line)
