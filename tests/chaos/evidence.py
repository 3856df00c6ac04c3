"""Reads what a chaos run left, and sorts it by task."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from records import (DONE, REFUSED, REQUEUED, End, Entry, Event, Listed, Listing, Mark, Outage, Row,
                     Submission, parse_ends, parse_time, task_name)

FILES = ["run", "submissions", "events", "outages", "listings", "accrued", "counters", "marks",
         "accounting", "log/ends", "log/slurmctld.log", "log/slurmctld.out"]
Files = dict[str, str]
# A script can still begin this long after a requeue or cancel, but a job's next start cannot.
LATE_SECONDS = 7
# Slurm's own schedulers can be this far ahead of a plugin that has just been loaded.
LOADING_SECONDS = 2
# Spillway has marked a guest that Slurm started within this time.
BOOKING_SECONDS = 3
OWN_START = r"(?:sched: Allocate|Started) JobId=(\S+).*(?: in |Partition=)(\w+)"


@dataclass
class Run:
    """One execution of a job's script. finished is 0 if it was cut short."""
    mark: Mark
    began: float
    finished: float = 0


@dataclass
class Allocation:
    """One start of a task. It has no ends if slurmctld forgot it while it ran.

    Slurm's times are whole seconds, so it began in the second after start.
    """
    start: int
    partition: str
    node: str
    ends: list[End] = field(default_factory=list)
    run: Run | None = None
    row: Row | None = None
    # Whether Slurm logged that one of its own schedulers made it.
    by_slurm: bool = False
    # Whether the plugin says that the job had queued to preempt. Nothing else shows that.
    to_preempt: bool = False

    def __str__(self) -> str:
        return f"the start at {self.start} in {self.partition}"

    @property
    def latest_start(self) -> float:
        return min(self.start + 1, self.run.began) if self.run else self.start + 1

    @property
    def queued_as(self) -> list[str]:
        """Why, from where, for whom and in which partition its script says that it queued twice."""
        return self.run.mark.spillway_queued.split(",")[:4] if self.run else []


@dataclass
class Task:
    name: str
    job: Submission
    events: list[Event]
    ends: list[End]
    rows: list[Row]
    allocations: list[Allocation] = field(default_factory=list)

    def tried(self, *kinds: str) -> list[Event]:
        """What was done to it, or may have been."""
        return [event for event in self.events if event.kind in kinds and event.outcome != REFUSED]

    def started_at(self, at: float, partition: str) -> Allocation | None:
        """The start that Slurm logged at that time."""
        near = [one for one in self.allocations if one.partition == partition
                and (abs(at - one.start) < 3 if one.ends else -1 < one.start - at < LATE_SECONDS)]
        return min(near, key=lambda one: abs(at - one.start)) if near else None

    def done(self, *kinds: str) -> list[Event]:
        return [event for event in self.tried(*kinds) if event.outcome == DONE]


class Leak(NamedTuple):
    """A counter that had not returned to 0 when the queue was empty."""
    at: float
    owner: dict[str, str]
    counter: str
    used: int


class Finding(NamedTuple):
    kind: str
    text: str
    task: Task | None = None
    allocation: Allocation | None = None
    event: Event | None = None
    leak: Leak | None = None

    def __str__(self) -> str:
        about = f"{self.task.name} JobId={self.task.job.id}: " if self.task else ""
        return f"{self.kind}: {about}{self.text}"


Findings = Iterator[Finding]


def read_files(folder: Path) -> Files:
    names = FILES + [f"log/{path.name}" for path in folder.glob("log/slurmd-*.log")]
    return {name: (folder / name).read_text(errors="replace") for name in names}


def marked_home(comment: str) -> str:
    marker = re.search(r"spillway:from=(\S+)", comment)
    return marker[1] if marker else ""


def allocations_of(task: Task, runs: list[Run]) -> list[Allocation]:
    by_start: dict[tuple[int, str], Allocation] = {}
    for end in task.ends:
        if end.node and end.start:
            by_start.setdefault((end.start, end.node),
                                Allocation(end.start, end.partition, end.node)).ends.append(end)
    found = sorted(by_start.values(), key=lambda one: one.start)
    for run in runs:
        earlier = [one for one in found if one.ends and one.node == run.mark.node
                   and one.start <= run.began < one.ends[-1].end + LATE_SECONDS]
        if earlier and not earlier[-1].run:
            earlier[-1].run = run
        else:
            found.append(Allocation(int(run.began), run.mark.partition, run.mark.node, run=run))
    for one in (one for one in found if one.ends):
        rows = [row for row in task.rows if row.NodeList == one.node]
        # The row of a job that is requeued at once has nodes, but no start.
        one.row = next((row for row in rows if row.Start == str(one.start)), None) or next(
            (row for row in rows
             if not row.Start.isdigit() and row.Submit == str(one.ends[0].submit)), None)
    return sorted(found, key=lambda one: (one.start, bool(one.ends)))


class Evidence:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.about: dict[str, Any] = json.loads(files["run"])
        self.outages = [
            Outage(*one)._replace(queue={task: Entry(*entry) for task, entry in one[-1].items()})
            for one in self.records("outages")]
        self.crashes = [outage for outage in self.outages if outage.kind == "crash"]
        self.events = [Event(*one) for one in self.records("events")]
        self.by_target: defaultdict[str, list[Event]] = defaultdict(list)
        for event in self.events:
            self.by_target[event.target].append(event)
        self.tasks = {task.name: task for task in self.gather_tasks()}
        self.by_id = {end.id: task for task in self.tasks.values() for end in task.ends}
        self.by_id |= {task_name(task.job.id, task.name.partition("_")[2]): task
                       for task in self.tasks.values() if task.job.id}
        self.arrays: defaultdict[str, list[Task]] = defaultdict(list)
        for task in self.tasks.values():
            self.arrays[f"{task.job.id}_*"].append(task)
        self.accrued = {(task, start) for task, start in self.records("accrued")}
        self.listings = [Listing(began, ended, [Listed(*job) for job in jobs])
                         for began, ended, jobs in self.records("listings")]
        # The times without the plugin.
        self.absences = [(away.began, back.ended) for away, back in pairwise(self.outages)
                         if back.kind == "switch back"]
        self.own_starts = list(self.log(OWN_START))
        for at, line in self.own_starts:
            if (named := self.task_called(line[1])) and (one := named.started_at(at, line[2])):
                one.by_slurm = True
        self.note_preempting_starts()

    def note_preempting_starts(self) -> None:
        queued: dict[str, bool] = {}
        pattern = r"\[(\S+)\] sched/spillway: (queue|unqueue|move) JobId=(\d+)(.*)"
        for at, event, job, rest in re.findall(pattern, self.files["log/slurmctld.log"]):
            if event == "move" and queued.get(job) and (task := self.task_called(job)):
                pairs = dict(re.findall(r"(\w+)=(\S+)", rest))
                if one := task.started_at(parse_time(at), pairs.get("via", pairs["to"])):
                    one.to_preempt = True
            queued[job] = " why=preempt" in rest

    @cached_property
    def pauses(self) -> defaultdict[str, list[float]]:
        """When the nodes had let go of each task after a requeue, and its pause began."""
        times = defaultdict(list)
        for at, line in self.log(r"Requeuing JobId=(\S+)"):
            if task := self.task_called(line[1]):
                times[task.name].append(at)
        return times

    def is_left_in(self, partition: str, task: Task, at: float) -> bool:
        """Whether it was a guest there, and was requeued with no plugin to send it home by then."""
        for began, ended in self.absences:
            if not began <= at <= ended + LOADING_SECONDS:
                continue
            ends = [(end, one) for one in task.allocations for end in one.ends
                    if end.state in REQUEUED and end.end < at]
            if ends:
                end, one = ends[-1]
                paused = max([end.end, *(pause for pause in self.pauses[task.name] if pause < at)])
                return (one.partition == partition and partition not in self.homes_at(task, one)
                        and paused + self.about["pause"] > began)
        return False

    def is_guest(self, task: Task, one: Allocation) -> bool:
        """Whether it is Spillway's doing that it started there."""
        return one.partition not in self.homes_at(task, one) and not self.was_left(task, one)

    def went_unmarked(self, one: Allocation) -> bool:
        """Whether a guest's row has no comment, as Slurm's start of it was undone at once."""
        return bool(one.by_slurm and one.row and not one.row.AdminComment and (
            any(end.state in REQUEUED and end.end - one.start < BOOKING_SECONDS for end in one.ends)
            or self.may_forget(one.start, one.start + 1)))

    def was_left(self, task: Task, one: Allocation) -> bool:
        return one.by_slurm and self.is_left_in(one.partition, task, one.start)

    @cached_property
    def completing_at_rebuilds(self) -> list[tuple[float, Task]]:
        """The tasks that were completing when slurmctld started or was reconfigured."""
        return [(at, task) for at, line in self.log(r"_sync_nodes_to_comp_job: JobId=(\S+) in")
                if (task := self.task_called(line[1]))]

    def lines(self, name: str) -> list[str]:
        return self.files[name].splitlines()

    def records(self, name: str) -> list[Any]:
        return [json.loads(line) for line in self.lines(name)]

    def log(self, pattern: str) -> Iterator[tuple[float, re.Match[str]]]:
        """Slurm's own lines in slurmctld's log that match, with their times."""
        search = re.compile(pattern).search
        for line in self.lines("log/slurmctld.log"):
            if (match := search(line)) and "sched/spillway" not in line:
                yield parse_time(line[1:].partition("]")[0]), match

    def task_called(self, name: str) -> Task | None:
        """By what follows JobId= in the log: 12 or 12_3(15)."""
        task, _, raw_id = name.removesuffix(")").partition("(")
        return self.by_id.get(task) or self.by_id.get(raw_id * ("*" not in task))

    def gather_runs(self) -> defaultdict[str, list[Run]]:
        runs: defaultdict[str, list[Run]] = defaultdict(list)
        for mark in (Mark(*line.split("|")) for line in self.lines("marks")):
            own = runs[task_name(mark.name, mark.index_)]
            if mark.what == "began":
                own.append(Run(mark, float(mark.at)))
            for run in own:
                if mark.what == "finished" and run.mark.pid == mark.pid:
                    run.finished = float(mark.at)
        return runs

    def gather_tasks(self) -> Iterator[Task]:
        runs, ends, rows = self.gather_runs(), defaultdict(list), defaultdict(list)
        for end in parse_ends(self.files["log/ends"]):
            ends[end.task].append(end)
        for row in (Row(*line.split("|")) for line in self.lines("accounting")):
            rows[task_name(row.JobName, row.JobID.partition("_")[2])].append(row)
        for job in (Submission(*one) for one in self.records("submissions")):
            for index in map(str, range(1, job.tasks + 1)) if job.tasks > 1 else [""]:
                name = task_name(job.name, index)
                task = Task(name, job, self.by_target.get(name, []), ends[name], rows[name])
                task.allocations = allocations_of(task, runs[name])
                yield task

    def may_forget(self, began: float, ended: float) -> list[Outage]:
        """The crashes that can have undone something that happened between these times."""
        return [crash for crash in self.crashes if crash.saved <= ended and began <= crash.down]

    def values_at(self, task: Task, kind: str, earliest: float, latest: float) -> set[str]:
        """What updates of a kind can have set by a moment between these times.

        It holds "" if none need have taken effect.
        """
        values = {""}
        for event in task.tried(kind):
            if event.began > latest:
                break
            if event.outcome == DONE and event.ended < earliest and not self.may_forget(
                    event.began, event.ended):
                values = set()
            values.add(event.detail)
        return values

    def homes_between(self, task: Task, earliest: float, latest: float) -> set[str]:
        homes = self.values_at(task, "rehome", earliest, latest)
        return homes - {""} | set(task.job.homes if "" in homes else [])

    def homes_at(self, task: Task, allocation: Allocation) -> set[str]:
        # A script tells only that its job had started before.
        earliest = allocation.start if allocation.ends else 0
        return self.homes_between(task, earliest, allocation.latest_start)

    def homes_of_named(self, name: str, at: float) -> set[str] | None:
        """The homes of a job or array in the log, or None if sbatch never told its id."""
        task = self.task_called(name)
        tasks = [task] if task else self.arrays.get(name.partition("(")[0], [])
        # The log cuts its times to milliseconds.
        homes = {home for one in tasks for home in self.homes_between(one, at, at + 0.001)}
        return homes or None
