"""The cases of tests/chaos/spoil.

Each takes what is known of one job that had run without trouble, and changes it
or adds to it, so that any run with such a guest will do.
"""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

import campus
from evidence import Evidence, Task
from records import NOTE, Entry, Event, Listed, Listing, Mark, Outage, Row, Submission
from sandbox import Failure

LOG = "log/slurmctld.log"


def stamp(at: float) -> str:
    return datetime.fromtimestamp(at).isoformat(timespec="milliseconds")


def is_plain(task: Task, evidence: Evidence) -> bool:
    return (len(task.job.homes) == len(task.ends) == len(task.allocations) == task.job.tasks == 1
            and not task.events and not task.job.held and task.ends[0].state == "COMPLETED"
            and task.ends[0].partition not in (campus.GUESTS, *campus.LENDERS)
            and not evidence.may_forget(task.job.began, task.ends[0].end + 10))


class Spoiler:
    """The evidence of one untroubled job: a guest, unless at_home() picks one that stayed."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.pick(guest=True)

    def pick(self, guest: bool) -> None:
        task = next((task for task in self.evidence.tasks.values() if is_plain(task, self.evidence)
                     and (task.ends[0].partition not in task.job.homes) == guest), None)
        if not task:
            raise Failure(f"the run had no untroubled {'guest' if guest else 'job at home'}")
        self.task, self.end = task, task.ends[0]
        self.files = dict.fromkeys(self.evidence.files, "") | {"run": self.evidence.files["run"]}
        for name in "log/ends", "marks", "accounting", "submissions":
            self.files[name] = "".join(line for line in self.evidence.files[name].splitlines(True)
                                       if re.search(rf"\b{task.name}\b", line))
        self.leak("")
        self.unspoiled = dict(self.files)

    def lent(self, home: str, node: str, why: str = "") -> "Spoiler":
        """Makes it a rightful guest on a lender's node. With why, it had queued twice."""
        receiver, start = campus.owner(node), self.end.start
        partition = campus.lender(receiver).via or receiver
        job = self.task.job._replace(user="man", qos="normal", homes=[home], minutes=5, cpus=1,
                                     memory=0, gpus=0, began=start - 60, ended=start - 60)
        size = campus.size_at(partition if why else home, job)
        row = Row(*self.files["accounting"].splitlines()[0].split("|"))._replace(
            Partition=partition, NodeList=node, TimelimitRaw="5", AdminComment=f"spillway:from={home}",
            AllocTRES=f"billing={campus.billing(partition, size)},cpu=1,mem={size.memory}M")
        self.submitted_as(job).moved_to(partition).edit("accounting", ".+", "|".join(row))
        for key, value in ("NodeList", node), ("TimeLimit", 5), ("ProcCnt", 1):
            self.edit("log/ends", rf"{key}=\S+", f"{key}={value}")
        self.told(partition=partition, node=node, spillway_from=home * (not why),
                  spillway_queued=f"{why},{home},{receiver},{partition},0," * bool(why))
        self.task = replace(self.task, job=job)
        self.end = self.end._replace(partition=partition, node=node)
        if why:
            self.started_by_slurm()
        self.unspoiled = dict(self.files)
        return self

    def on_node(self, node: str) -> "Spoiler":
        return self.edit("log/ends", self.end.node, node).told(node=node)

    def told(self, **fields: str) -> "Spoiler":
        marks = [Mark(*line.split("|"))._replace(**fields) for line in self.files["marks"].splitlines()]
        self.files["marks"] = "".join(f"{'|'.join(mark)}\n" for mark in marks)
        return self

    def ran_before(self, ago: int, state: str) -> "Spoiler":
        """In the same place, for no time."""
        earlier = re.sub(r"(?<=Time=)\d\S+", stamp(self.end.start - ago), self.unspoiled["log/ends"])
        self.files["log/ends"] = earlier.replace("COMPLETED", state) + self.files["log/ends"]
        return self

    def away(self, began: float, ended: float) -> "Spoiler":
        """The plugin is, between these times after its start."""
        for kind, at in ("switch", self.end.start + began), ("switch back", self.end.start + ended):
            self.add("outages", Outage(kind, at, at, at))
        return self

    def listed(self, state: str, partition: str, excluded: str = "") -> "Spoiler":
        job = Listed(self.end.id, self.task.name, state, partition, excluded)
        return self.add("listings", Listing(self.end.start - 1, self.end.start - 1, [job]))

    def started_by_slurm(self) -> "Spoiler":
        return self.log(f"sched: Allocate JobId={self.end.id} Partition={self.end.partition}")

    def preempts(self, partition: str, node: str) -> "Spoiler":
        self.add("submissions", self.task.job._replace(name="victim", id="0", homes=[partition]))
        self.add("log/ends", f"JobId=0 Name=victim JobState=PREEMPTED Partition={partition} "
                 f"NodeList={node} TimeLimit=5 ProcCnt=1 " + " ".join(
                     f"{key}Time={stamp(self.end.start)}" for key in ("Submit", "Start", "End")))
        return self.log("preempted JobId=0 has been requeued to reclaim resources for "
                        f"JobId={self.end.id}")

    def at_home(self) -> "Spoiler":
        self.pick(guest=False)
        return self

    def edit(self, name: str, old: str, new: str) -> "Spoiler":
        self.files[name] = re.sub(old, new, self.files[name], flags=re.MULTILINE)
        return self

    def add(self, name: str, line: object) -> "Spoiler":
        self.files[name] += f"{line if isinstance(line, str) else json.dumps(line)}\n"
        return self

    def log(self, text: str, after: float = 0) -> "Spoiler":
        return self.add(LOG, f"[{stamp(self.end.start + after)}] {text}")

    def event(self, kind: str, after: float, detail: str = "") -> "Spoiler":
        at = self.end.start + after
        return self.add("events", Event(kind, self.task.name, at, at, detail))

    def submitted_as(self, job: Submission) -> "Spoiler":
        return self.edit("submissions", ".+", json.dumps(job))

    def tres(self, name: str) -> "Spoiler":
        return self.edit("accounting", r"(?=billing=)", f"{name}=99,")

    def starts_again(self, state: str = "COMPLETED") -> "Spoiler":
        """Once more an hour later, after a first start that ended in this state."""
        again = re.sub(r"(?<=Time=)\d\S+", stamp(self.end.end + 3600), self.files["log/ends"])
        return self.edit("log/ends", "COMPLETED", state).add("log/ends", again.strip())

    def crash(self, saved: float, down: float, state: str = "", reason: str = "",
              restarts: int = 0) -> "Spoiler":
        """A crash at these times after its start, from which it came back in this state."""
        at, job = self.end.start, self.task.job
        entry = Entry(job.id, job.name, state, self.end.partition, str(at), str(restarts),
                      "", "", reason, "")
        return self.add("outages", Outage("crash", at + down, at + down, at + down, at + saved,
                                          {self.task.name: entry} if state else {}))

    def leak(self, counter: str) -> "Spoiler":
        report = f"Account=root UserName= GrpJobs=N(0) {counter}"
        return self.add("counters", [self.end.end + 7200, report])

    def moved_to(self, partition: str) -> "Spoiler":
        return self.edit("log/ends", r"Partition=\S+", f"Partition={partition}")

    def submitted_to(self, home: str) -> "Spoiler":
        return self.submitted_as(self.task.job._replace(homes=[home], minutes=int(self.end.minutes)))


def delay_a_plan(spoiler: Spoiler) -> None:
    """Backfill had planned a job as wide as the guest's node there, for half a minute later."""
    end = spoiler.end
    spoiler.add("submissions", Submission("wide", "man", "normal", [end.partition], 5,
                                          campus.PARTITIONS[end.partition].cpus, 0, 0, 1, True, id="0"))
    for second in range(-2, 4):
        for text in ("beginning", f"JobId=0 to start at {stamp(end.start + 30)}, end at never "
                     f"on nodes {end.node} in partition {end.partition}", "completed testing"):
            spoiler.log(f"sched/backfill: {text}", second)


def forget_many(spoiler: Spoiler) -> None:
    """Each job has the signature, but no stock run forgets so many."""
    at = spoiler.end.start + 86400
    spoiler.crash(86400, 86500)
    spoiler.add("submissions", spoiler.task.job._replace(name="many", tasks=20000, id="0",
                                                         began=at, ended=at))


def cancel_later(spoiler: Spoiler) -> str:
    """The end of a job that is cancelled as it waits, with a new time of submission."""
    line = re.sub(r"(?<=Time=)\d\S+", stamp(spoiler.end.end + 3600), spoiler.unspoiled["log/ends"])
    return re.sub(r"NodeList=\S+", "NodeList=", line).replace("COMPLETED", "CANCELLED").strip()


def keep_a_marker(spoiler: Spoiler) -> None:
    """It ran at home in the row of a guest's start, which no kill had made Slurm forget."""
    end = spoiler.end
    earlier = re.sub(r"((?:Start|End)Time=)\S+", rf"\g<1>{stamp(end.start - 60)}",
                     spoiler.files["log/ends"]).replace("COMPLETED", "PENDING")
    spoiler.moved_to(spoiler.task.job.homes[0]).crash(-30, -20, "PENDING")
    spoiler.files["log/ends"] = earlier + spoiler.files["log/ends"]


def drop_row(spoiler: Spoiler) -> Spoiler:
    return spoiler.edit("accounting", r".*\n", "")


def never_ran(spoiler: Spoiler) -> Spoiler:
    return spoiler.edit("marks", r".*\n", "")


Case = tuple[str, Callable[[Spoiler], object]]
CASES: list[Case] = [
    ("lost", lambda s: s.edit("log/ends", "COMPLETED", "FAILED")),
    ("lost", lambda s: s.at_home().edit("marks", r"^finished.*\n", "")),
    ("lost", lambda s: s.edit("log/ends", "COMPLETED", "CANCELLED").add("events", Event(
        "cancel", s.task.name, s.end.end, s.end.end, outcome="refused"))),
    ("lost", lambda s: s.edit("log/ends", r"(.*)COMPLETED(.*\n)", r"\1PENDING\2\1FAILED\2").crash(
        0, 60, "FAILED")),
    ("twice", lambda s: s.at_home().starts_again()),
    ("unended", lambda s: s.edit("marks", r"^began.*\n", r"\g<0>\g<0>")),
    ("requeued", lambda s: s.starts_again("PENDING")),
    ("requeued", lambda s: s.starts_again("PREEMPTED")),
    ("ghost", lambda s: s.event("ghost", 40, str(s.end.start))),
    ("stranded", lambda s: s.event("stranded", 100)),
    ("disobeyed", lambda s: s.event("cancel", -1)),
    ("disobeyed", lambda s: s.event("hold", -1)),
    ("record", lambda s: drop_row(s.at_home())),
    ("record", lambda s: s.edit("accounting", rf"\|{s.end.partition}\|", "|elsewhere|")),
    ("record", lambda s: s.edit("accounting", "COMPLETED", "CANCELLED").event("cancel", 60)),
    ("right", lambda s: s.submitted_as(s.task.job._replace(gpus=99))),
    ("right", lambda s: s.moved_to("island")),
    ("route", lambda s: s.submitted_as(s.task.job._replace(opted_out=True))),
    ("route", lambda s: s.submitted_to("hot").moved_to("island")),
    ("route", lambda s: s.add("events", Event("closure", s.end.partition, s.end.start - 1,
                                              s.end.start + 2, "State=DRAIN"))),
    ("route", lambda s: s.lent("island", "phys-1").on_node("chem-1")),
    ("route", lambda s: s.lent("warm", "phys-1").moved_to("phys")),
    ("route", lambda s: s.lent("warm", "phys-1").submitted_as(
        s.task.job._replace(homes=["warm", "phys"]))),
    ("route", lambda s: s.lent("warm", "phys-1", "preempt").add("events", Event(
        "closure", "phys", s.end.start - 2, s.end.start + 2, "State=DRAIN"))),
    ("right", lambda s: s.lent("warm", "phys-1").submitted_as(s.task.job._replace(qos="high"))),
    ("queued", lambda s: s.lent("warm", "hall-1", "patience").submitted_as(
        s.task.job._replace(began=s.end.start - 1))),
    ("queued", lambda s: s.lent("warm", "phys-1", "patience").on_node("chem-1")),
    ("queued", lambda s: s.lent("warm", "hall-1", "patience").submitted_as(
        s.task.job._replace(homes=["warm", "island"]))),
    ("queued", lambda s: s.lent("warm", "chem-1").log(
        f"sched/spillway: queue JobId={s.end.id} why=preempt").log(
        f"sched/spillway: move JobId={s.end.id} to=chem via=guests")),
    ("stayed", Spoiler.started_by_slurm),
    ("stayed", lambda s: s.lent("warm", "phys-1").ran_before(60, "PREEMPTED").started_by_slurm()),
    # Its pause was over before the plugin went, or only after that had come back.
    ("stayed", lambda s: s.ran_before(600, "PENDING").away(-5, 5).started_by_slurm()),
    ("stayed", lambda s: s.ran_before(9, "PENDING").away(-10, -5).started_by_slurm()),
    ("leftover", lambda s: s.lent("warm", "phys-1").listed("PENDING", "warm,guests")),
    ("leftover", lambda s: s.lent("warm", "phys-1").listed("PENDING", "guests")),
    ("leftover", lambda s: s.lent("warm", "phys-1").listed("PENDING", "warm", "chem-1")),
    ("leftover", lambda s: s.lent("warm", "phys-1").listed("COMPLETED", "guests,warm")),
    ("marker", lambda s: s.edit("accounting", "spillway:from=", "")),
    ("marker", lambda s: s.at_home().edit("accounting", r"\n", "spillway:from=hot\n")),
    ("marker", lambda s: s.at_home().edit("accounting", r"\n", f"{NOTE}\n")),
    ("marker", lambda s: s.lent("warm", "hall-1", "patience").edit("accounting", "spillway:.*", "")),
    ("marker", lambda s: s.lent("warm", "hall-1").edit("accounting", "spillway:.*", "").edit(
        "log/ends", "COMPLETED", "PENDING")),
    ("environment", lambda s: s.at_home().told(spillway_from="hot")),
    ("environment", lambda s: s.lent("warm", "phys-1", "preempt").told(
        spillway_queued="preempt,warm,chem,guests,0,")),
    ("environment", lambda s: s.lent("warm", "hall-1", "patience").edit(LOG, r".*\n", "")),
    ("cpus", lambda s: s.tres("cpu")),
    ("memory", lambda s: s.tres("mem")),
    ("memory", lambda s: s.at_home().tres("mem")),
    ("memory", lambda s: s.lent("warm", "phys-1").edit("accounting", "mem=200", "mem=300")),
    ("memory", lambda s: s.lent("warm", "hall-1", "patience").tres("mem")),
    ("gpus", lambda s: s.tres("gres/gpu")),
    ("time", lambda s: s.edit("accounting", r"\|\d+\|spillway:", "|999|spillway:")),
    ("time", lambda s: s.at_home().edit("log/ends", r"TimeLimit=\d+", "TimeLimit=999")),
    ("billing", lambda s: s.at_home().tres("billing")),
    ("dearer", lambda s: s.submitted_to("brief").moved_to("hot")),
    ("dearer", lambda s: s.lent("warm", "phys-1", "preempt").submitted_to("guild")),
    ("delayed", delay_a_plan),
    ("preempted", lambda s: s.submitted_to("hot").preempts("scavenge", "open-1")),
    ("preempted", lambda s: s.lent("warm", "chem-1").preempts("spare", "chem-1")),
    ("preempted", lambda s: s.lent("guild", "chem-1").preempts("spare", "phys-1")),
    ("preempted", lambda s: s.lent("warm", "phys-1", "preempt").preempts("guests", "phys-1")),
    ("recalled", lambda s: s.lent("warm", "phys-1").ran_before(20, "PREEMPTED").ran_before(
        40, "PREEMPTED")),
    ("lent", lambda s: s.lent("warm", "chem-1").edit("log/ends", "ProcCnt=1", "ProcCnt=5")),
    ("counter", lambda s: s.leak("GrpSubmitJobs=N(1)")),
    ("counter", lambda s: s.log("error: grp_used_jobs underflow")),
    ("audit", lambda s: s.log("error: sched/spillway: audit JobId=1")),
    ("sanitizer", lambda s: s.add("log/slurmctld.out", "SUMMARY: AddressSanitizer: SEGV")),
    ("cap", forget_many),
]

# In each, an outage or a requeue falls in the job's life, and does not explain the finding.
NEAR_MISSES: dict[str, Case] = {
    "forgotten submission": ("lost", lambda s: s.edit("log/ends", r".*\n", "").crash(1, 2)),
    "forgotten start": ("twice", lambda s: s.starts_again().crash(0, 60, "COMPLETED")),
    "forgotten end": ("ghost", lambda s: s.event("ghost", 90, str(s.end.start)).crash(
        60, 70, "RUNNING")),
    "forgotten order": ("disobeyed", lambda s: s.event("hold", -2).crash(
        -3, -1, "PENDING", "JobHeldUser")),
    "forgotten requeue": ("lost", lambda s: s.edit(
        "log/ends", r"(.*)COMPLETED(.*\n)", r"\g<0>\1PENDING\2").event("requeue", 60).crash(
        59, 61, "COMPLETING", restarts=1)),
    "dropped launch": ("requeued", lambda s: never_ran(s).starts_again("PENDING").crash(
        -2, -1, "PENDING")),
    "garbled launch": ("requeued", lambda s: never_ran(s).starts_again("NODE_FAIL").add(
        "outages", Outage("reconfigure", s.end.start + 2, s.end.start + 2, s.end.start + 3))),
    "interrupted launch": ("requeued", lambda s: s.starts_again("PENDING").add(
        f"log/slurmd-{s.end.node}.log", f"[{stamp(s.end.start)}] error: _forkexec_slurmstepd: "
        'Interrupted system call\n[0.batch] error: Unable to send "ok" to slurmd')),
    "purged script": ("lost", lambda s: never_ran(s).edit("log/ends", "COMPLETED", "FAILED").add(
        f"log/slurmd-{s.end.node}.log", f"[{stamp(s.end.end + 2)}] _handle_stray_script: Purging "
        f"vestigial job script /job{s.end.id}/slurm_script")),
    "second copy": ("requeued", lambda s: never_ran(s).starts_again("PENDING").add(
        f"log/slurmd-{s.end.node}.log",
        f"[{stamp(s.end.start)}] error: Job {s.end.id} already running, do not launch second copy")),
    "shared row": ("record", lambda s: drop_row(s).edit("log/ends", "COMPLETED", "PENDING").add(
        "log/ends", cancel_later(s))),
    "stale comment": ("marker", keep_a_marker),
    "unsent report": ("record", lambda s: drop_row(s).crash(60, 70)),
    "kept billing": ("billing", lambda s: s.tres("billing").starts_again("PENDING")),
    "leaked accrual": ("counter", lambda s: s.starts_again("PENDING").leak("GrpJobsAccrue=N(2)")),
    "leaked submission": ("counter", lambda s: s.edit("log/ends", "COMPLETED", "CANCELLED").event(
        "cancel", s.end.end - s.end.start).leak("GrpSubmitJobs=N(1)")),
}
