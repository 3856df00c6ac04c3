"""What the actors of a chaos run share: the cluster, and the record of their deeds."""

import os
import re
import threading
import time

from records import DONE, REFUSED, UNKNOWN, Entry, Event, Listed, Listing, Outage, Submission
from sandbox import Failure, Sandbox

SLOWDOWN = int(os.environ.get("TEST_SLOWDOWN", 1))
COLUMNS = ("JobArrayID Name State Partition StartTime RestartCnt NodeList admin_comment Reason "
           "AccrueTime JobID")
# The answer was lost, or is one that Slurm can give after it has made the change.
UNCLEAR = re.compile("Zero Bytes|timed out|Unable to contact|Connection re|Broken pipe|send failure|"
                     "receive failure|not connected|Unexpected m|not available now", re.IGNORECASE)


def as_user(user: str) -> list[str]:
    return ["setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups"]


class Stage:
    def __init__(self, cluster: Sandbox) -> None:
        self.cluster = cluster
        self.submissions: dict[str, Submission] = {}
        self.events: list[Event] = []
        self.outages: list[Outage] = []
        self.listings: list[Listing] = []
        # The tasks and starts of the jobs that were seen to run with an AccrueTime.
        self.accrued: set[tuple[str, int]] = set()
        self.backlog = 0
        # The owner that is to want its nodes back next, if any.
        self.recaller = ""
        # The share of the round's jobs that have been submitted.
        self.progress = 0.0
        self.calm = False
        # Whether slurmctld has had its last outage of the round.
        self.steady = False
        self.over = threading.Event()
        # Held while a partition is closed. If a job names it and another one, Slurm
        # 22.05 drops it from the list (DRAIN), or wants infinitely many nodes for
        # the job (RootOnly, ReqResv).
        self.no_lists = threading.Lock()

    def queue(self, *options: str) -> list[Entry]:
        """Waits for slurmctld if it is away."""
        columns = ",".join(f"{column}:|" for column in COLUMNS.split())
        end = time.monotonic() + 120 * SLOWDOWN
        while (done := self.cluster.attempt("squeue", "-har", "-O", columns, *options)).returncode:
            if time.monotonic() > end:
                raise Failure(f"squeue: {done.stderr.strip()}")
            time.sleep(0.1)
        queue = [Entry(*line.split("|")[:-1]) for line in done.stdout.splitlines()]
        self.accrued |= {(entry.task, int(entry.start)) for entry in queue
                         if entry.state == "RUNNING" and entry.accrue.isdigit()}
        return queue

    def listing(self) -> Listing:
        began, lines = time.time(), self.cluster.run("squeue", "-har", "-tall", "-o%i|%j|%T|%P|%x")
        return Listing(began, time.time(), [Listed(*line.split("|")) for line in lines.splitlines()])

    def act(self, kind: str, target: str, *command: str, detail: str = "") -> None:
        began = time.time()
        done = self.cluster.attempt(*command)
        errors = [line for line in done.stderr.splitlines()
                  if done.returncode or "error" in line]
        message = " ".join(errors)
        outcome = (UNKNOWN if UNCLEAR.search(message) else
                   REFUSED if errors or done.returncode else DONE)
        self.events.append(Event(kind, target, began, time.time(), detail, outcome, message))

    def requeue_ghost(self, entry: Entry) -> None:
        """For a job that is RUNNING with no script. The checker asks how that came about."""
        self.act("ghost", entry.task, "scontrol", "requeue", entry.id, detail=entry.start)
