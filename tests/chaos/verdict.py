"""Runs every check on some evidence, and sets aside what a signature excuses."""

from collections import Counter
from typing import NamedTuple

import caps
import check_controller
import check_lending
import check_lives
import check_plans
import check_starts
from evidence import Evidence, Finding
from signatures import SIGNATURES, signature_of

KINDS = {
    "lost": "an accepted job neither ran to its end nor was cancelled by the run",
    "twice": "a job started again, and had not been requeued",
    "unended": "a script ran, and slurmctld logged no end for it",
    "requeued": "a job was requeued with no request, preemption or node failure",
    "ghost": "a job was RUNNING with no script",
    "stranded": "a job was still queued long after all else had drained",
    "disobeyed": "a job started though its cancel or hold had been confirmed",
    "record": "the accounting lacks a start, or has another partition or state for it",
    "right": "a job ran where its user, account, QOS or time limit is not admitted",
    "route": "a guest had no route to the node's owner, had opted out, or its route was closed",
    "queued": "a job started from a second queue that it may not join, or not so soon",
    "stayed": "Slurm itself started a job away from home that had not queued there too",
    "leftover": "a job had other partitions or excluded nodes after a clean stop, or at the end",
    "marker": "a guest's AdminComment does not name its home, or another job's names one",
    "environment": "the same for SPILLWAY_FROM, or SPILLWAY_QUEUED if Slurm started it",
    "cpus": "a job had other CPUs than its request and its home's defaults give",
    "memory": "the same for memory",
    "gpus": "the same for GPUs",
    "time": "the same for the time limit",
    "billing": "a job was not billed at the weights of the partition that it ran in",
    "dearer": "a guest cost more than it would have at home",
    "delayed": "by its limit, a guest held a node past a start that was planned on it",
    "preempted": "a job preempted another where it was neither at home nor a guest that may",
    "recalled": "a job that had been recalled twice became a guest of an owner again",
    "lent": "guests held more of an owner's CPUs than spillway_max_lend",
    "counter": "an association's or QOS's counter underflowed or did not return to 0",
    "audit": "a test build found a job's record not restored after an attempt",
    "sanitizer": "slurmctld's output has a sanitizer's report",
    "cap": "a signature matched more often than stock's rate allows",
}


class Verdict(NamedTuple):
    faults: list[Finding]
    excused: dict[str, list[Finding]]
    caps: dict[str, int]


def sort_findings(evidence: Evidence) -> tuple[list[Finding], dict[str, list[Finding]]]:
    """Those that match no signature, and the others by signature."""
    faults: list[Finding] = []
    matched: dict[str, list[Finding]] = {one.name: [] for one in SIGNATURES}
    for module in check_lives, check_starts, check_plans, check_lending, check_controller:
        for finding in module.check(evidence):
            signature = signature_of(finding, evidence)
            (matched[signature.name] if signature else faults).append(finding)
    return faults, matched


def judge(evidence: Evidence, table: dict[str, caps.Rate]) -> Verdict:
    (faults, matched), sizes = sort_findings(evidence), caps.exposure(evidence)
    limits = {one.name: caps.cap(table.get(one.name), one.per, sizes) for one in SIGNATURES}
    for name, findings in matched.items():
        if len(findings) > limits[name]:
            faults.append(Finding("cap", f"{len(findings)} of '{name}', and at most {limits[name]} "
                                  f"are allowed; the first is {findings[0]}"))
    return Verdict(faults, matched, limits)


def tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in sorted(counts.items())) or "none"
