"""The records that a chaos run leaves. Times are in seconds since the epoch.

A task is a job or one task of an array. It is known by the job's name, with
_INDEX for an array, since a crash can make Slurm give it another id.
"""

import re
from datetime import datetime
from typing import NamedTuple

DONE, REFUSED, UNKNOWN = "done", "refused", "unknown"
# The states in which an allocation ends while its job goes on.
REQUEUED = ("PENDING", "REQUEUED", "NODE_FAIL", "PREEMPTED")
# The AdminComment that a stock run, which has no markers, gives to some running jobs.
NOTE = "noted"


class Submission(NamedTuple):
    """A 0 was left to the defaults. id is empty unless sbatch reported success."""
    name: str
    user: str
    qos: str
    homes: list[str]
    minutes: int
    cpus: int
    memory: int
    gpus: int
    tasks: int
    opted_out: bool
    held: bool = False
    id: str = ""
    began: float = 0
    ended: float = 0
    seconds: float = 0


class Event(NamedTuple):
    """Something done to a task, a node or a partition.

    The outcome is UNKNOWN if slurmctld's answer was lost, or leaves it open.
    """
    kind: str
    target: str
    began: float
    ended: float
    detail: str = ""
    outcome: str = DONE
    message: str = ""


class Entry(NamedTuple):
    """A line of squeue."""
    id: str
    name: str
    state: str
    partition: str
    start: str
    restarts: str
    node: str
    comment: str
    reason: str
    accrue: str
    raw_id: str = ""

    @property
    def task(self) -> str:
        return task_name(self.name, self.id.partition("_")[2])

    @property
    def is_held(self) -> bool:
        return "held" in self.reason.lower()


class Listed(NamedTuple):
    """Another line of squeue. In Slurm 22.05 the columns of an Entry do not include ExcNodes."""
    id: str
    name: str
    state: str
    partition: str
    excluded: str


class Listing(NamedTuple):
    """All that squeue knew, taken between these times, while no job should queue twice."""
    began: float
    ended: float
    jobs: list[Listed]


class Outage(NamedTuple):
    """A reconfigure, restart or crash of slurmctld, or a switch or switch back of its scheduler.

    It had gone by the time down. The state that it came back with was taken no
    earlier than saved, and queue is the first thing that it said afterwards.
    """
    kind: str
    began: float
    down: float
    ended: float
    saved: float = 0
    queue: dict[str, Entry] = {}


class Mark(NamedTuple):
    """What a job's script wrote as it began, or as it finished."""
    what: str
    name: str
    index_: str
    restarts: str
    partition: str
    node: str
    spillway_from: str
    spillway_queued: str
    pid: str
    at: str


class Row(NamedTuple):
    """A line of sacct; the names are its columns."""
    JobName: str
    JobID: str
    JobIDRaw: str
    Partition: str
    State: str
    Submit: str
    Start: str
    End: str
    NodeList: str
    AllocTRES: str
    TimelimitRaw: str
    AdminComment: str


class End(NamedTuple):
    """A line of slurmctld's job completion log, which no crash can hold back.

    It has one for each allocation that it ends, and for a waiting job that is
    cancelled; then node is empty. A requeue by hand has the state PENDING.
    """
    task: str
    id: str
    state: str
    partition: str
    node: str
    submit: int
    start: int
    end: int
    minutes: str
    cpus: int


def parse_time(text: str) -> float:
    return datetime.fromisoformat(text).timestamp() if text[:1].isdigit() else 0


def parse_ends(text: str) -> list[End]:
    ends = []
    for line in text.splitlines():
        field = dict(re.findall(r"(\w+)=(\S*)", line))
        submit, start, end = (int(parse_time(field[f"{key}Time"]))
                              for key in ("Submit", "Start", "End"))
        # A job in several partitions has the one that it ran in first.
        ends.append(End(task_name(field["Name"], field.get("ArrayTaskId", "")), field["JobId"],
                        field["JobState"], field["Partition"].partition(",")[0],
                        field["NodeList"].replace("(null)", ""), submit, start, end,
                        field["TimeLimit"], int(field["ProcCnt"])))
    return ends


def task_name(name: str, index: str) -> str:
    return f"{name}_{index}" if index else name
