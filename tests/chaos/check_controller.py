"""What slurmctld's own counters and output say about it."""

import re

from evidence import Evidence, Finding, Findings, Leak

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


def check_own_starts(evidence: Evidence) -> Findings:
    for at, line in evidence.log(r"(?:sched: Allocate|Started) JobId=(\S+).*(?: in |Partition=)(\w+)"):
        homes = evidence.homes_of_named(line[1], at)
        if homes is not None and line[2] not in homes:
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
