"""Cancels, holds, requeues and updates jobs, and mends the queue as an admin would."""

import itertools
import random
import time
from collections import Counter

import campus
from records import Entry, Submission
from stage import SLOWDOWN, Stage, as_user

# slurmstepd waits 15 s before it reports a job's end a second time.
GHOST_SECONDS = 30 * SLOWDOWN


def new_homes(job: Submission) -> list[str]:
    """Where the job may be sent by hand.

    Slurm 22.05 gets two defaults wrong after such an update, so these jobs
    stay: one with no limit yet may get a year, and one that DefMemPerGPU has
    applied to has no default memory elsewhere.
    """
    if job.gpus and not job.memory or campus.waits_with_no_limit(job):
        return []
    minutes = campus.minutes_of(job)
    return [name for name in campus.PARTITIONS
            if name != campus.GUESTS and campus.admits(name, job, minutes)]


class Meddler:
    def __init__(self, stage: Stage, seed: int) -> None:
        self.stage, self.random = stage, random.Random(f"{seed}/meddler")
        self.seen_guests: set[tuple[str, str]] = set()

    def cancel(self, entry: Entry, *user: str) -> None:
        # Only with -v does scancel say that the job had ended.
        self.stage.act("cancel", entry.task, *user, "scancel", "-v", entry.id)

    def meddle_with(self, entry: Entry) -> None:
        job, pick, act = self.stage.submissions[entry.name], self.random.choice, self.stage.act
        update = [*as_user(job.user), "scontrol", "update", f"JobId={entry.id}"]
        kind = pick(["requeue"] * 4 + ["cancel", "requeuehold"] if entry.state == "RUNNING" else
                    ["cancel", "hold", "hold", "nice", "shorten", "rehome", "rehome"])
        # An update to a job that is still completing would go into the row of its last run.
        # If it is cancelled in mid-requeue, an outage can make Slurm's accrue counts underflow.
        if entry.state == "COMPLETING" and not (kind == "cancel" and self.stage.steady):
            return
        if self.stage.calm:
            # Slurm leaks an accrue count if it requeues a job that has no AccrueTime. If
            # the job has just ended, it drops a submit count, which would hide a leak.
            if kind == "requeue" and entry.accrue.isdigit():
                act(kind, entry.task, "scontrol", kind, "Incomplete", entry.id)
        elif kind == "cancel":
            self.cancel(entry, *as_user(job.user))
        elif kind == "nice":
            act(kind, entry.task, *update, "Nice=500")
        elif kind == "shorten":
            minutes = str((job.minutes or 2) - 1)
            act(kind, entry.task, *update, f"TimeLimit={minutes}", detail=minutes)
        elif kind != "rehome":
            act(kind, entry.task, "scontrol", kind, entry.id)
        elif new_homes(job) and "spillway:" not in entry.comment:
            home = pick(new_homes(job))
            act(kind, entry.task, *update, f"Partition={home}", detail=home)

    def tend(self, queue: list[Entry], seen: float) -> None:
        """Lifts our own holds, and mends what faults leave. The checker judges each repair."""
        stage = self.stage
        drained = stage.cluster.attempt("sinfo", "-h", "-tdrain", "-o%N").stdout.strip()
        if drained:
            stage.cluster.attempt("scontrol", "update", f"NodeName={drained}", "State=RESUME")
        ours = {event.target for event in stage.events if "hold" in event.kind}
        # After a crash, Slurm 22.05 can refuse every update of a job for good.
        refused = Counter(event.target for event in stage.events if "DB index" in event.message)
        for entry in queue:
            release = ["scontrol", "release", entry.id]
            if refused[entry.task] > 2 and entry.is_held:
                self.cancel(entry)
            elif entry.reason.startswith("launch failed"):
                stage.act("failed launch", entry.task, *release)
            elif entry.state == "RUNNING" and seen - int(entry.start) > GHOST_SECONDS:
                stage.requeue_ghost(entry)
            elif entry.is_held and (entry.task in ours or stage.submissions[entry.name].held):
                stage.act("release", entry.task, *release)

    def ask_for_recall(self, running: list[Entry]) -> None:
        """Above all of a guest that has run before, so that some reach the limit on recalls."""
        for entry in running:
            if entry.partition == campus.GUESTS and (entry.task, entry.start) not in self.seen_guests:
                self.seen_guests.add((entry.task, entry.start))
                if entry.restarts != "0" or self.random.random() < 0.04:
                    self.stage.recaller = campus.owner(entry.node)

    def meddle(self) -> None:
        stage = self.stage
        for turn in itertools.count(1):
            if stage.over.wait(0.4):
                return
            seen, queue = time.time(), stage.queue()
            stage.backlog = len(queue)
            if turn % 8 == 0:
                self.tend(queue, seen)
                continue
            running = [entry for entry in queue if entry.state == "RUNNING"]
            self.ask_for_recall(running)
            # With no guests, as under --stock, as many jobs are requeued at home.
            guests = [entry for entry in running if "spillway:" in entry.comment] or running
            if guests and (stage.calm or self.random.random() < 0.4):
                self.meddle_with(self.random.choice(guests))
            elif queue and not stage.calm:
                self.meddle_with(self.random.choice(queue))
