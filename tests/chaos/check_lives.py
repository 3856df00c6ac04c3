"""Whether each task ran to its end, once, and only when it was meant to."""

import campus
from evidence import Allocation, Evidence, Finding, Findings, Task
from records import REFUSED, REQUEUED, End, Event

REQUEUES = ("requeue", "requeuehold", "ghost")


def falls_in(end: End, events: list[Event]) -> bool:
    return any(event.began - 1 <= end.end <= event.ended for event in events)


def is_asked_for(end: End, allocation: Allocation, task: Task, evidence: Evidence) -> bool:
    """Whether the run gave Slurm cause to requeue the job then."""
    if end.state == "PREEMPTED":
        return bool(campus.PARTITIONS[end.partition].over)
    if falls_in(end, evidence.by_target.get(end.node, [])):
        return True
    # A job that has just ended is requeued with the time of that end.
    return end.state != "NODE_FAIL" and (falls_in(end, task.tried(*REQUEUES)) or (
        end is not allocation.ends[0]
        and any(event.ended >= end.end for event in task.tried(*REQUEUES))))


def check_outcome(task: Task) -> Findings:
    last = task.ends[-1] if task.ends else None
    if last and last.state == "COMPLETED":
        fine = any(one.run and one.run.finished for one in task.allocations)
    elif last and last.state == "CANCELLED":
        fine = falls_in(last, task.tried("cancel"))
    else:
        # Slurm logs no end for a task that is cancelled before it leaves its array.
        fine = (not last or last.state in REQUEUED) and any(
            not last or event.ended >= last.end for event in task.tried("cancel"))
    if task.job.id and not fine:
        yield Finding("lost", f"its ends are {[end.state for end in task.ends]}", task,
                      next((one for one in task.allocations if last in one.ends), None))


def check_repeats(task: Task, evidence: Evidence) -> Findings:
    for one in task.allocations:
        requeues = [end for end in one.ends if end.state in REQUEUED]
        if not one.ends:
            yield Finding("unended", f"slurmctld never ended {one}", task, one)
        elif not requeues and one is not task.allocations[-1]:
            yield Finding("twice", f"it started again after {one}", task, one)
        elif not all(is_asked_for(end, one, task, evidence) for end in requeues):
            yield Finding("requeued", f"nobody asked for it after {one}", task, one)


def check_repairs(task: Task) -> Findings:
    for event in task.events:
        if event.kind == "stranded":
            yield Finding("stranded", event.detail, task, event=event)
        elif event.kind == "ghost" and event.outcome != REFUSED:
            one = next((one for one in task.allocations if str(one.start) == event.detail), None)
            yield Finding("ghost", f"it was RUNNING with no script after {one}", task, one, event)


def check_obedience(task: Task) -> Findings:
    """A confirmed cancel stands until a requeue, and a confirmed hold until a release."""
    job = task.job
    orders = task.done("cancel", "hold", "requeuehold")
    orders += [Event("hold", task.name, job.began, job.ended)] * job.held
    for event in orders:
        one = next((one for one in task.allocations if one.ends and one.start > event.ended), None)
        undoings = task.tried(*REQUEUES if event.kind == "cancel" else ("release", "failed launch"))
        if one and not any(event.began <= undoing.ended and undoing.began <= one.latest_start
                           for undoing in undoings):
            yield Finding("disobeyed", f"{one} came after a {event.kind}", task, one, event)


def check_records(task: Task) -> Findings:
    for one in task.allocations:
        if not one.ends:
            continue
        states = {"REQUEUED" if end.state == "PENDING" else end.state for end in one.ends}
        # A cancel in mid-requeue logs no end, but can reach the row.
        if one.ends[-1] is task.ends[-1] and one.ends[-1].state in REQUEUED and any(
                event.ended >= one.ends[-1].end for event in task.tried("cancel")):
            states.add("CANCELLED")
        if not one.row:
            yield Finding("record", f"the accounting lacks {one}", task, one)
        elif (one.partition not in one.row.Partition.split(",")
              or one.row.State.split()[0] not in states):
            yield Finding("record", f"the accounting has {one.row.State} in {one.row.Partition} "
                          f"for {one}", task, one)


def check(evidence: Evidence) -> Findings:
    for task in evidence.tasks.values():
        yield from check_outcome(task)
        yield from check_repeats(task, evidence)
        yield from check_repairs(task)
        yield from check_obedience(task)
        yield from check_records(task)
