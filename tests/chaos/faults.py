"""Fails nodes, closes partitions, and reconfigures, restarts, switches and kills slurmctld."""

import os
import random
import re
import signal
import struct
import time
from collections.abc import Callable, Iterator
from itertools import chain

import campus
from races import Races
from records import Event, Outage
from sandbox import poll
from stage import SLOWDOWN, Stage

CLOSURES = [("State=DOWN", "State={}"), ("State=DRAIN", "State={}"),
            ("RootOnly=YES", "RootOnly=NO"), ("ReqResv=YES", "ReqResv=NO")]
VARIATIONS = ["spillway_order=priority", "spillway_t1=80%", "spillway_t2=150%",
              "spillway_neighbours=2", "spillway_max_lend=50%", "spillway_log=decisions"]
# Outages slow the jobs, so with no such limit a slow run gets ever more of them.
# A stock run has no limit, since it is there to show the rare signatures.
JOBS_PER_OUTAGE = 250
# Slurm tries a connection again, and looks whether a job has gone, once a second.
RETRY_SECONDS = 1.2 * SLOWDOWN
AWAY_SECONDS = 2
NODES = [f"{name}-{i + 1}" for name, one in campus.PARTITIONS.items() for i in range(one.nodes)]


class Faults:
    def __init__(self, stage: Stage, seed: int, stock: bool) -> None:
        self.stage, self.cluster, self.stock = stage, stage.cluster, stock
        self.random = random.Random(f"{seed}/faults")
        self.races = Races(stage, seed)

    def fail_node(self) -> None:
        node, dies, began = self.random.choice(NODES), self.random.random() < 0.5, time.time()
        if dies:
            self.cluster.manage("kill", f"slurmd-{node}")
        self.cluster.run("scontrol", "update", f"NodeName={node}", "State=DOWN", "Reason=chaos")
        if dies:
            time.sleep(1)
            self.cluster.manage("start", f"slurmd-{node}")
        self.await_silence(node)
        self.cluster.attempt("scontrol", "update", f"NodeName={node}", "State=RESUME")
        self.stage.events.append(Event("node failure", node, began, time.time()))

    def await_silence(self, node: str) -> None:
        """Until the last messages about the node's old jobs have arrived.

        They name only the job, so Slurm would take them for its next run there: a
        late signal kills that run, and a late report of the Epilog frees its CPUs.
        """
        time.sleep(RETRY_SECONDS)
        poll(10 * SLOWDOWN, lambda: not self.jobs_on_nodes(node), 0.1)
        time.sleep(RETRY_SECONDS)

    def close_partition(self) -> None:
        name = self.random.choice(list(campus.PARTITIONS))
        close, reopen = self.random.choice(CLOSURES)
        reopen = reopen.format(campus.PARTITIONS[name].state)
        if close == reopen:
            return
        with self.stage.no_lists:
            self.cluster.run("scontrol", "update", f"PartitionName={name}", close)
            began = time.time()
            time.sleep(2.5)
            self.stage.events.append(Event("closure", name, began, time.time(), close))
            self.cluster.run("scontrol", "update", f"PartitionName={name}", reopen)

    def set_parameters(self, *more: str) -> None:
        began = time.time()
        self.cluster.manage("params", campus.scheduler_parameters(*more))
        self.stage.outages.append(Outage("reconfigure", began, began, time.time()))

    def reconfigure(self) -> None:
        self.set_parameters(self.random.choice(VARIATIONS))
        if self.stock:
            self.races.reconfigure_without_pause()

    def last_save(self) -> float:
        """The time in the state file's header, which is taken before the jobs are."""
        state = self.cluster.folder / "state/job_state"
        data = (state if state.exists() else state.with_suffix(".old")).read_bytes()
        return float(struct.unpack_from(">q", data, 4 + struct.unpack_from(">I", data)[0] + 2)[0])

    def write_conf(self, text: str) -> None:
        new = self.cluster.folder / "slurm.conf.chaos"
        new.write_text(text)
        new.replace(self.cluster.folder / "slurm.conf")

    def come_back(self, kind: str, began: float) -> Outage:
        down, saved = time.time(), self.last_save()
        self.cluster.manage("start", "slurmctld")
        if self.stock and kind == "crash":
            self.races.let_nodes_report()
        queue = {entry.task: entry for entry in self.stage.queue("-tall")}
        return Outage(kind, began, down, time.time(), saved, queue)

    def await_start(self) -> None:
        with self.cluster.log.open("rb") as log:
            log.seek(0, os.SEEK_END)
            poll(2, lambda: re.search(rb"sched: Allocate|Started JobId", log.read()), 0.001)

    def stop(self, at_a_start: bool = False) -> float:
        controller = int(self.cluster.controller().name)
        if at_a_start:
            self.await_start()
        began = time.time()
        os.kill(controller, signal.SIGTERM)
        self.cluster.manage("stop", "slurmctld")
        return began

    def restart(self) -> None:
        """Half of the time just as a job starts, so that launches are on their way."""
        began = self.stop(at_a_start=self.random.random() < 0.5)
        self.stage.outages.append(self.come_back("restart", began))

    def switch(self) -> None:
        """To sched/backfill and back. In a stock run that makes two restarts."""
        began, conf = self.stop(), (self.cluster.folder / "slurm.conf").read_text()
        self.write_conf(conf.replace("=sched/spillway", "=sched/backfill"))
        self.stage.outages.append(self.come_back("switch", began))
        self.stage.listings.append(self.stage.listing())
        time.sleep(AWAY_SECONDS)
        began = self.stop()
        self.write_conf(conf)
        self.stage.outages.append(self.come_back("switch back", began))

    def crash(self) -> None:
        """slurmctld comes back with its partitions down, so that its queue is the saved one.

        It also skips some ids, or a forgotten job's id would go to a new job.
        """
        # The first save can come seconds after the first job.
        poll(20 * SLOWDOWN, (self.cluster.folder / "state/job_state").exists)
        if self.stock:
            self.races.leave_notes()
        # A busy slurmdbd would widen the time whose reports can be lost.
        poll(20, lambda: "DBD Agent queue size: 0" in self.cluster.run("sdiag"), 0.05)
        if self.stock:
            self.races.leave_requeues()
        began = time.time()
        self.cluster.manage("kill", "slurmctld")
        conf = re.sub(r"(?<=FirstJobId=)\d+", lambda first: str(int(first[0]) + 50_000),
                      (self.cluster.folder / "slurm.conf").read_text())
        self.write_conf(re.sub(r"(?m)^(PartitionName=.* State=)\w+", r"\1DOWN", conf))
        outage = self.come_back("crash", began)
        self.write_conf(conf)
        self.recover()
        self.stage.outages.append(outage._replace(ended=time.time()))
        self.cluster.run("scontrol", text="".join(
            f"update PartitionName={name} State={one.state}\n"
            for name, one in campus.PARTITIONS.items()))

    def jobs_on_nodes(self, nodes: str = "*") -> set[str]:
        """The ids in the names of slurmstepd's sockets."""
        return {path.stem.partition("_")[2]
                for path in self.cluster.folder.glob(f"spool/{nodes}/*_*.*") if path.is_socket()}

    def forgotten_runs(self) -> set[str]:
        return self.jobs_on_nodes() - {
            entry.raw_id for entry in self.stage.queue() if entry.state == "RUNNING"}

    def recover(self) -> None:
        """Lets Slurm abort the runs that it forgot first: their last word would end a new one."""
        poll(3 * SLOWDOWN, lambda: not self.jobs_on_nodes(), 0.1)
        # slurmstepd waits 15 s before it reports a job's end a second time.
        poll(30 * SLOWDOWN, lambda: not self.forgotten_runs(), 0.3)
        # slurmd refuses a job that starts in the second of its abort.
        time.sleep(RETRY_SECONDS)
        alive = self.jobs_on_nodes()
        # Slurm would requeue these too, but only much later.
        for entry in self.stage.queue():
            if entry.state == "RUNNING" and entry.raw_id not in alive:
                self.stage.requeue_ghost(entry)
        down = self.cluster.attempt("sinfo", "-h", "-tdown", "-o%N").stdout.strip()
        if down:
            self.cluster.attempt("scontrol", "update", f"NodeName={down}", "State=RESUME")

    def sequence(self, jobs: int) -> Iterator[Callable[[], None]]:
        # A switch counts once more than the others, and each round has had one by now.
        outages, count = [self.crash, self.reconfigure, self.restart, self.switch], 1
        races = [self.races.cancel_in_mid_requeue, self.races.restart_node_in_mid_requeue,
                 *[self.races.list_steps_without_pause] * 2]
        while True:
            self.stage.steady = self.stage.progress >= 0.5
            due = not self.stage.steady and (
                self.stock or count * JOBS_PER_OUTAGE < self.stage.progress * jobs)
            fault = self.random.choice([self.fail_node, self.close_partition] * 2 + outages * due
                                       + races * (self.stock and self.stage.steady))
            count += (fault in outages) + (fault == self.switch)
            yield fault

    def break_things(self, jobs: int) -> None:
        # Every round has these, however short it is. A switch is also a restart.
        owed = [self.crash, self.reconfigure, self.switch]
        self.random.shuffle(owed)
        for turn, fault in enumerate(chain(owed, self.sequence(jobs))):
            if self.stage.over.wait(self.random.uniform(1, 3) * SLOWDOWN) and (
                    turn >= len(owed) or self.stage.progress < 1):
                return
            self.cluster.manage("status")
            fault()
