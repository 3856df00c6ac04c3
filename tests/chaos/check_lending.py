"""What owners lend and recall, and what is left of a second queue."""

from collections.abc import Iterator

import campus
from check_plans import guests, preemptions
from evidence import Allocation, Evidence, Finding, Findings, Task
from records import End, Listed, Listing, task_name


def recalls(task: Task, evidence: Evidence) -> Iterator[End]:
    for one in task.allocations:
        if one.partition == campus.GUESTS and evidence.is_guest(task, one) and (
                not evidence.went_unmarked(one)):
            yield from (end for end in one.ends if end.state == "PREEMPTED")


def was_seen(recall: End, evidence: Evidence) -> bool:
    """Slurm soon wipes the traces of a preemption, so a plugin that was away cannot count it."""
    outages = evidence.absences + [(one.saved if one.kind == "crash" else one.began, one.ended)
                                   for one in evidence.outages]
    return not any(began - evidence.about["pause"] <= recall.end <= ended + 1
                   for began, ended in outages)


def check_recalls(evidence: Evidence) -> Findings:
    for task, one in guests(evidence):
        count = sum(end.end < one.start and was_seen(end, evidence) for end in recalls(task, evidence))
        if one.partition == campus.GUESTS and count >= campus.MOST_RECALLS:
            yield Finding("recalled", f"{one} came after {count} recalls", task, one)


def check_max_lend(name: str, percent: int, evidence: Evidence) -> Findings:
    """By the scripts' own times, which lie within those of their allocations."""
    changes: list[tuple[float, int, Task, Allocation]] = []
    for task, one in guests(evidence):
        if (campus.receiver_of(one.partition, one.node) == name and one.run and one.run.finished
                and [end.state for end in one.ends] == ["COMPLETED"]):
            cpus = one.ends[0].cpus
            changes += [(one.run.began, cpus, task, one), (one.run.finished, -cpus, task, one)]
    partition, lent = campus.PARTITIONS[name], 0
    for _, cpus, task, one in sorted(changes, key=lambda change: change[:2]):
        lent += cpus
        if cpus > 0 and 100 * lent > percent * partition.nodes * partition.cpus:
            yield Finding("lent", f"guests held {lent} CPUs of {name} with {one}", task, one)


def names_rightly(job: Listed, task: Task, listing: Listing, evidence: Evidence) -> bool:
    names = set(job.partition.split(","))
    if job.state != "PENDING":
        return names <= evidence.homes_between(task, 0, listing.ended) or any(
            job.partition == one.partition for one in task.allocations)
    return evidence.is_left_in(job.partition, task, listing.ended) or any(
        names == ({home} if home else set(task.job.homes))
        for home in evidence.values_at(task, "rehome", listing.began, listing.ended))


def check_leftovers(evidence: Evidence) -> Findings:
    """No user of the run excludes a node."""
    for listing in evidence.listings:
        for job in listing.jobs:
            task = evidence.tasks.get(task_name(job.name, job.id.partition("_")[2]))
            if job.excluded or task and not names_rightly(job, task, listing, evidence):
                yield Finding("leftover", f"squeue had '{' '.join(job)}' at {listing.ended:.0f}", task)


def count_paths(evidence: Evidence) -> dict[str, int]:
    """How often the run took each way of lending."""
    starts = list(guests(evidence))
    recalled = [len(list(recalls(task, evidence))) for task in evidence.tasks.values()]
    return {
        "through the guest partition": sum(one.partition == campus.GUESTS for _, one in starts),
        "from a list": sum(len(task.job.homes) > 1 for task, _ in starts),
        "queued to preempt": sum(one.to_preempt for _, one in starts),
        "queued for patience": sum("patience" in one.queued_as for _, one in starts),
        "of those for over half a node": sum(
            "patience" in one.queued_as and task.job.cpus > campus.PARTITIONS[one.partition].cpus / 2
            for task, one in starts),
        "undone before they were marked": sum(
            evidence.went_unmarked(one) and bool(one.row and one.row.End.isdigit()) for _, one in starts),
        "preemptions by guests": sum(
            not any(campus.outranks(home, *place) for place in places for home in homes)
            for at, line, places in preemptions(evidence)
            if (homes := evidence.homes_of_named(line[2], at))),
        "recalls": sum(recalled),
        "jobs recalled twice": sum(count >= 2 for count in recalled),
        "starts of guests left behind": sum(
            evidence.was_left(task, one) for task in evidence.tasks.values()
            for one in task.allocations),
    }


def check(evidence: Evidence) -> Findings:
    yield from check_recalls(evidence)
    yield from check_leftovers(evidence)
    for name, lender in campus.LENDERS.items():
        yield from check_max_lend(name, lender.max_lend, evidence) if lender.max_lend else []
