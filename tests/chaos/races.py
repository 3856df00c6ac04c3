"""Aims at the rare races of stock Slurm, so that a run of --stock shows each signature."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

from records import NOTE, Entry, Event, Outage
from sandbox import poll
from stage import Stage

BUSIEST = ["hot-1", "hot-2"]


class Races:
    def __init__(self, stage: Stage, seed: int) -> None:
        self.stage, self.cluster = stage, stage.cluster
        self.random = random.Random(f"{seed}/races")

    def some(self, state: str, count: int) -> list[Entry]:
        entries = self.stage.queue(f"-t{state}")
        return self.random.sample(entries, min(count, len(entries)))

    def requeue(self, entry: Entry) -> None:
        self.stage.act("requeue", entry.task, "scontrol", "requeue", entry.id)

    def has_killed(self) -> bool:
        return any(outage.kind == "crash" for outage in self.stage.outages)

    def reconfigure_without_pause(self) -> None:
        """Few reconfigures meet a launch on its way, so this keeps one always waiting."""
        # The first one opens the partition again, and its idle nodes fill all at once.
        self.cluster.run("scontrol", "update", "PartitionName=hot", "State=DOWN")
        time.sleep(2)
        # Many more would hold launches up for longer than a requeued job's pause.
        began, commands = time.time(), "reconfigure\n" * 8
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda _: self.cluster.attempt("scontrol", text=commands), range(2)))
        # The nodes are still to hear of most of them.
        poll(10, lambda: "Agent queue size: 0" in self.cluster.run("sdiag").replace("DBD Agent", ""))
        self.stage.outages.append(Outage("reconfigure", began, began, time.time()))

    def cancel_in_mid_requeue(self) -> None:
        for entry in self.some("RUNNING", 1):
            self.requeue(entry)
            self.stage.act("cancel", entry.task, "scancel", "-v", entry.id)

    def restart_node_in_mid_requeue(self) -> None:
        node, began = self.random.choice(BUSIEST), time.time()
        with ThreadPoolExecutor() as pool:
            list(pool.map(self.requeue, self.stage.queue("-tRUNNING", f"-w{node}")[:8]))
        self.cluster.manage("kill", f"slurmd-{node}")
        self.cluster.run("scontrol", "update", f"NodeName={node}", "State=DOWN", "Reason=chaos")
        self.cluster.manage("start", f"slurmd-{node}")
        time.sleep(2)
        self.cluster.attempt("scontrol", "update", f"NodeName={node}", "State=RESUME")
        self.stage.events.append(Event("node failure", node, began, time.time()))

    def list_steps_without_pause(self) -> None:
        """slurmd then tries the socket of each slurmstepd, as it does when it registers."""
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda node: self.cluster.attempt(
                "env", f"SLURMD_NODENAME={node}", "scontrol", text="show slurmd\n" * 1500), BUSIEST))

    def leave_notes(self) -> None:
        """For shortly before a kill. The notes stand in for the markers of guests."""
        for entry in self.some("RUNNING", 5):
            self.stage.act("note", entry.task, "scontrol", "update", f"JobId={entry.id}",
                           f"AdminComment={NOTE}")
        time.sleep(1)

    def leave_requeues(self) -> None:
        """For the moment before a kill, so that the nodes cannot report the scripts' ends."""
        # The first kill follows a save, which then has these jobs running.
        if not self.has_killed():
            state = self.cluster.folder / "state/job_state.old"
            poll(6, lambda: state.exists() and time.time() - state.stat().st_ctime < 0.05, 0.01)
        with ThreadPoolExecutor() as pool:
            list(pool.map(self.requeue, self.some("COMPLETED", 1) + self.some("RUNNING", 5)))

    def let_nodes_report(self) -> None:
        """For just after the first kill. On a slow machine they beat the record of the queue."""
        if not self.has_killed():
            time.sleep(4)
