"""The faults that stock Slurm has too, each by its exact signature.

A signature takes a finding of one of its kinds, and says whether the evidence
shows that very fault. caps.py decides whether it may be used, and how often.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import campus
from check_lives import REQUEUES
from check_starts import allocated
from evidence import Allocation, Evidence, Finding, Leak, Task, marked_home
from records import NOTE, REQUEUED, End, Outage, Submission, parse_time

# slurmctld reports to slurmdbd this often, and keeps what it owes in memory.
REPORT_SECONDS = 5


def logged(pattern: str, daemon: str, since: float, until: float, evidence: Evidence) -> bool:
    times = re.findall(rf"\[(\S+)\] {pattern}", evidence.files.get(f"log/{daemon}.log", ""))
    return any(since <= parse_time(at) < until for at in times)


def slurmd_logged(pattern: str, one: Allocation, evidence: Evidence) -> bool:
    return logged(pattern, f"slurmd-{one.node}", one.start, one.ends[0].end + 1, evidence)


def came_back_running(task: Task, allocation: Allocation, outage: Outage) -> bool:
    entry = outage.queue.get(task.name)
    return bool(entry and (entry.state, entry.start) == ("RUNNING", str(allocation.start)))


def forgotten_submission(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """It was submitted after the last save, and slurmctld came back without it."""
    return any(task.name not in crash.queue and all(end.end <= crash.down for end in task.ends)
               for crash in evidence.may_forget(task.job.began, task.job.ended))


def was_forgotten(one: Allocation, task: Task, evidence: Evidence) -> bool:
    for crash in evidence.crashes:
        entry = crash.queue.get(task.name)
        # A launch that was under way can reach its script after the kill.
        if crash.saved <= one.start <= (crash.down if one.ends else crash.ended) and (
                not entry or entry.state == "PENDING" or entry.start != str(one.start)):
            return True
    return False


def forgotten_start(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """It started after the last save, and slurmctld came back without that start."""
    return bool(finding.allocation and was_forgotten(finding.allocation, task, evidence))


def forgotten_end(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """It ended after the last save, and slurmctld came back with it RUNNING.

    It is lost only if that end had killed its script, which then counts as a failure.
    """
    one = finding.allocation
    if not one:
        return False
    # Its node can report before the run asks for the queue. Only a running job ends again.
    again = [end.end for end in one.ends[1:] if end.state not in REQUEUED]
    return any(came_back_running(task, one, crash)
               or end is not one.ends[-1] and any(at >= int(crash.down) for at in again)
               for end in one.ends
               if finding.kind != "lost" or end.state != "COMPLETED"
               for crash in evidence.may_forget(end.end, end.end))


def forgotten_order(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """It was cancelled or held after the last save, and came back as if it had not been."""
    order = finding.event
    if not order:
        return False
    entries = (crash.queue.get(task.name) for crash in evidence.may_forget(order.began, order.ended))
    return any(entry.state != "CANCELLED" if order.kind == "cancel" else not entry.is_held
               for entry in entries if entry)


def forgotten_requeue(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """It had completed, was requeued after the last save, and came back with no such restart."""
    one = finding.allocation
    if not one or not one.run or not one.run.finished:
        return False
    entries = (crash.queue.get(task.name) for order in task.tried(*REQUEUES)
               for crash in evidence.may_forget(order.began, order.ended))
    return [end.state for end in one.ends[-2:]] == ["COMPLETED", "PENDING"] and any(
        entry.state in ("COMPLETED", "COMPLETING")
        and (entry.start, entry.restarts) == (str(one.start), one.run.mark.restarts)
        for entry in entries if entry)


def dropped_launch(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """slurmctld went down between its start and its script's, and came back with it RUNNING."""
    one = finding.allocation
    return bool(one and any(
        came_back_running(task, one, outage) and (not one.run or one.run.began > outage.down)
        for outage in evidence.outages))


def garbled_launch(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """It started during a reconfigure and never ran.

    Messages can fail while a daemon rereads slurm.conf.
    """
    one = finding.allocation
    if not one or one.run or (finding.kind == "requeued" and one.ends[0].state != "NODE_FAIL"):
        return False
    # The nodes reread it just after slurmctld has answered.
    return any(outage.kind == "reconfigure" and outage.began - 1 < one.start < outage.ended + 1
               for outage in evidence.outages)


def interrupted_launch(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """The signal of a reconfigure broke slurmd's wait for its slurmstepd, so slurmd gave it back."""
    one = finding.allocation
    if not one or one.ends[0].state != "PENDING":
        return False
    return (slurmd_logged("error: _forkexec_slurmstepd: .*Interrupted system call", one, evidence)
            and f'[{one.ends[0].id}.batch] error: Unable to send "ok"'
            in evidence.files[f"log/slurmd-{one.node}.log"])


def purged_script(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """It failed before its script began, and slurmd had just deleted that script.

    slurmd takes a slurmstepd that does not listen on its socket yet for a dead one.
    """
    one = finding.allocation
    return bool(one and not one.run and one.ends[-1].state == "FAILED" and slurmd_logged(
        rf"_handle_stray_script: Purging .*/job0*{one.ends[0].id}/", one, evidence))


def second_copy(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """slurmd refused it, since it still knew a run that slurmctld had never cleared there."""
    one = finding.allocation
    if not one or one.run:
        return False
    end = one.ends[0]
    earlier = [other for other in task.allocations
               if other.node == one.node and other.start < one.start]
    # A requeue that Slurm finishes gives the job a new time of submission.
    uncleared = any(was_forgotten(other, task, evidence)
                    or any(last.submit == end.submit for last in other.ends) for other in earlier)
    # A forgotten run leaves no trace if it is aborted before its script begins.
    uncleared |= any(end.submit <= crash.down <= one.start + 1 and task.name in crash.queue
                     for crash in evidence.crashes)
    # A slurmd that starts while a requeued run still ends lists it as running, for good.
    uncleared |= any(
        logged(r"slurmd version \S+ started", f"slurmd-{one.node}", other.start, one.start, evidence)
        and logged(rf"error: Registered PENDING \S+ StepId={end.id}\.batch on node {one.node}\b",
                   "slurmctld", other.start, one.start, evidence)
        for other in earlier)
    return uncleared and slurmd_logged(f"error: Job {end.id} already running", one, evidence)


def sharing_a_row(one: Allocation, task: Task) -> list[End]:
    """slurmdbd knows a job's row by its id and its time of submission."""
    return [end for own in one.ends[:1] for end in task.ends
            if (end.id, end.submit) == (own.id, own.submit) and end not in one.ends]


def shared_row(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """A later start or cancel of it was written over its row."""
    one = finding.allocation
    if not one:
        return False
    later = [end for end in sharing_a_row(one, task) if end.end >= one.ends[0].end]
    return any(finding.kind == "record" or one.row and one.row.End == str(end.end) for end in later)


def stale_comment(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """It has the row of a forgotten start, with that start's AdminComment.

    slurmdbd does not write an empty comment over an old one. That start may be
    another task's, since an array's own id goes to whichever starts last.
    """
    one = finding.allocation
    if not one or not one.row:
        return False
    comment = one.row.AdminComment

    def had_it(other: Allocation, owner: Task) -> bool:
        if comment == NOTE:
            return any(other.start <= note.ended and note.began < other.ends[-1].end + 1
                       for note in owner.tried("note"))
        return marked_home(comment) in evidence.homes_at(owner, other) - {other.partition}

    return any(other.start < one.start and was_forgotten(other, owner, evidence)
               and had_it(other, owner)
               for owner in (evidence.arrays[f"{task.job.id}_*"] if task.job.id else [task])
               for other in owner.allocations if set(sharing_a_row(one, owner)) & set(other.ends))


def unsent_report(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """It ended so shortly before a crash that slurmctld still owed slurmdbd the report."""
    one = finding.allocation
    return bool(one and any(evidence.may_forget(end.end, end.end + REPORT_SECONDS) for end in one.ends))


def kept_billing(finding: Finding, task: Task, evidence: Evidence) -> bool:
    """Slurm started it in another home after a requeue, and billed it as at the first."""
    one = finding.allocation
    if not one or not one.row or one.partition not in evidence.homes_at(task, one):
        return False
    return any(other.start < one.start and other.partition in evidence.homes_at(task, other)
               and allocated(one.row, "billing") == campus.billing(
                   other.partition, campus.size_at(other.partition, task.job))
               for other in task.allocations)


def is_owner(leak: Leak, job: Submission, *more_qos: str) -> bool:
    return (leak.owner.get("QOS", job.qos) in (job.qos, *more_qos)
            and leak.owner.get("UserName", job.user) == job.user
            and leak.owner.get("Account", "root") in ("root", campus.ACCOUNTS[job.user]))


def last_rebuild(leak: Leak, evidence: Evidence) -> float:
    return max((one.began for one in evidence.outages if one.began < leak.at), default=0)


def leaked_submission(finding: Finding, evidence: Evidence) -> bool:
    """A submit count is no higher than the number of its owner's jobs cancelled in mid-requeue.

    A requeue counts the job as submitted again. A cancel that finds it still
    completing logs no end, and so does not take that back.
    """
    leak = finding.leak
    if not leak or "Submit" not in leak.counter:
        return False
    rebuilt = last_rebuild(leak, evidence)

    def leaks(leak: Leak, task: Task, last: End) -> bool:
        # It is counted where it ran, and in each partition of a list.
        places = {last.partition, *task.job.homes * (len(task.job.homes) > 1)}
        return (last.state in REQUEUED and leak.owner.get("Partition", last.partition) in places
                and is_owner(leak, task.job, *(campus.PARTITION_QOS.get(one, "") for one in places))
                and any(max(rebuilt, last.end) <= cancel.ended < leak.at
                        for cancel in task.tried("cancel")))

    return leak.used <= sum(leaks(leak, task, task.ends[-1])
                            for task in evidence.tasks.values() if task.ends)


def leaked_accrual(finding: Finding, evidence: Evidence) -> bool:
    """An accrue count is no higher than the number of its owner's requeues that leak one.

    Slurm counts a requeued job as accruing while it completes, if it ran with no
    AccrueTime or if the counters are rebuilt then, and never takes that back.
    """
    leak = finding.leak
    if not leak or "Accrue" not in leak.counter:
        return False
    rebuilt = last_rebuild(leak, evidence)
    tasks = [task for at, task in evidence.completing_at_rebuilds if rebuilt <= at < leak.at]
    tasks += [task for task in evidence.tasks.values() for one in task.allocations
              if (task.name, one.start) not in evidence.accrued
              and any(end.state in REQUEUED and rebuilt - 1 <= end.end < leak.at for end in one.ends)]
    return leak.used <= sum(is_owner(leak, task.job) for task in tasks)


Test = Callable[[Finding, Evidence], bool]


def of_task(test: Callable[[Finding, Task, Evidence], bool]) -> Test:
    return lambda finding, evidence: bool(finding.task and test(finding, finding.task, evidence))


class Signature(NamedTuple):
    """per names what its count grows with; see caps.py."""
    name: str
    kinds: set[str]
    per: str
    matches: Test


SIGNATURES = [
    Signature("forgotten submission", {"lost"}, "crashes", of_task(forgotten_submission)),
    Signature("forgotten start", {"twice", "unended"}, "crashes", of_task(forgotten_start)),
    Signature("forgotten end", {"ghost", "requeued", "lost"}, "crashes", of_task(forgotten_end)),
    Signature("forgotten order", {"disobeyed"}, "crashes", of_task(forgotten_order)),
    Signature("forgotten requeue", {"lost"}, "requeues", of_task(forgotten_requeue)),
    Signature("dropped launch", {"ghost", "requeued"}, "stops", of_task(dropped_launch)),
    Signature("garbled launch", {"ghost", "requeued"}, "reconfigures", of_task(garbled_launch)),
    Signature("interrupted launch", {"requeued"}, "reconfigures", of_task(interrupted_launch)),
    Signature("purged script", {"lost"}, "starts", of_task(purged_script)),
    Signature("second copy", {"requeued"}, "crashes", of_task(second_copy)),
    Signature("shared row", {"record", "time", "cpus", "memory", "gpus", "billing"},
              "crashes", of_task(shared_row)),
    Signature("stale comment", {"marker"}, "crashes", of_task(stale_comment)),
    Signature("unsent report", {"record"}, "crashes", of_task(unsent_report)),
    Signature("kept billing", {"billing"}, "requeues", of_task(kept_billing)),
    Signature("leaked accrual", {"counter"}, "rounds", leaked_accrual),
    Signature("leaked submission", {"counter"}, "rounds", leaked_submission),
]


def signature_of(finding: Finding, evidence: Evidence) -> Signature | None:
    return next((one for one in SIGNATURES
                 if finding.kind in one.kinds and one.matches(finding, evidence)), None)
