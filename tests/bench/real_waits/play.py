"""Sets up one sandbox for a policy, and plays a stretch on it."""

import os
import re
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from real_waits.listing import Row, accounted_runs, as_accounted, queued_jobs
from real_waits.stretch import Job, Stretch
from sandbox import Failure, Sandbox

SHORT_JOBS = "bf_interval=10,bf_resolution=10,sched_interval=10"
# The fast clock would cut cycles short, and most of all the longer ones of multi.
WHOLE_CYCLES = "bf_yield_interval=10000000,bf_max_time=600,max_sched_time=50"
PATIENCE = 60
REPORT_SECONDS = 3


class Stopped(Exception):
    """Another policy of the stretch has failed, or the user has interrupted."""


class Play(NamedTuple):
    stretch: Stretch
    policy: str
    rate: int
    seconds: int  # of real time, that it should take at most
    params: str
    stopping: threading.Event

    def pause(self, seconds: float) -> None:
        if self.stopping.wait(seconds):
            raise Stopped

    def wait_until(self, event: str, seconds: float, condition: Callable[[], object],
                   pause: float = 0.3) -> None:
        end = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > end:
                raise Failure(f"waited {seconds} s in vain until {event}")
            self.pause(pause)


def sandbox_options(play: Play) -> list[str]:
    site = play.stretch.site
    words = ["--default-delays", f"--fast-clock={play.rate}", "MinJobAge=1000000"]
    # Without slurmdbd, a requeue after a failed launch would leave no trace.
    words += ["--accounting", "PriorityWeightQOS=0"] if site.has_accounts else ["JobRequeue=0"]
    params = [SHORT_JOBS, WHOLE_CYCLES]
    if play.policy == "spillway":
        params += [site.params, play.params]
    else:
        words += ["--scheduler=sched/backfill"]
    return [*words, f"--params={','.join(filter(None, params))}", *site.options]


def use_real_clock(cluster: Sandbox) -> None:
    """For commands and jobs. They then time out less, cost less and work for any user."""
    cluster.environment = {name: cluster.environment[name]
                           for name in ("PATH", "SLURM_CONF", "SLURM_TIME_FORMAT", "SANDBOX_USERS")}


def login_of(job: Job, cluster: Sandbox) -> str:
    return cluster.environment["SANDBOX_USERS"].split()[job.login]


def add_accounts(play: Play, cluster: Sandbox) -> None:
    def add(*words: str) -> None:
        cluster.run("sacctmgr", "-iQ", "add", *words)

    def controller_knows() -> bool:
        known = cluster.run("scontrol", "-o", "show", "assoc_mgr", "flags=assoc")
        return members <= set(re.findall(r"Account=(\S+) UserName=([^( ]+)", known))

    site = play.stretch.site
    members = {(job.account, login_of(job, cluster)) for job in play.stretch.jobs}
    for name, limit in site.qos_limits:
        add("qos", name, limit)
    add("account", ",".join(sorted({account for account, _ in members})))
    for login in sorted({login for _, login in members}):
        accounts = sorted(account for account, member in members if member == login)
        add("user", login, f"account={','.join(accounts)}")
    play.wait_until("slurmctld knew the accounts", PATIENCE, controller_knows)
    if site.late_lines:
        cluster.manage("set", *site.late_lines)
        play.pause(1)  # A launch can fail while slurmd reconfigures.


def request_words(job: Job) -> list[str]:
    cpus, nodes, memory_per_cpu, gpus = job.request
    words = [f"-n{cpus}", f"-t{job.limit // 60}"]
    if nodes:
        words += [f"-N{nodes}", f"--ntasks-per-node={cpus // nodes}"] if nodes > 1 else ["-N1"]
    if memory_per_cpu:
        words += [f"--mem={memory_per_cpu * cpus // nodes}" if nodes
                  else f"--mem-per-cpu={memory_per_cpu}"]
    return words + [f"--gres=gpu:{gpus}"] * bool(gpus)


def partitions_of(job: Job, play: Play) -> list[str]:
    others = play.stretch.site.receivers.get(job.home.name, []) if play.policy == "multi" else []
    if play.policy == "scavenger" and job.home.name in play.stretch.site.receivers:
        return [job.home.name, "scavenger"]
    return [job.home.name, *(other.name for other in others if other.can_run(job.request))]


def submit(job: Job, play: Play, cluster: Sandbox) -> str:
    words = [f"-p{','.join(partitions_of(job, play))}", f"-J{job.user}", *request_words(job)]
    if play.stretch.site.has_accounts:
        words += [f"-A{job.account}"]
    if os.geteuid() == 0:  # Slurm waives much for root.
        words += [f"--uid={login_of(job, cluster)}", f"--gid={login_of(job, cluster)}"]
    return cluster.run("sbatch", "--parsable", "-o/dev/null", *words,
                       f"--wrap=exec sleep {job.run / play.rate:.3f}").strip()


def final_queue(play: Play, cluster: Sandbox) -> dict[str, Row]:
    """Once no job waits, none can be preempted either, so all that follows is known."""
    queue: dict[str, Row] = {}

    def is_settled() -> bool:
        queue.update(queued_jobs(cluster))
        return not any(row["State"] in ("PENDING", "COMPLETING") for row in queue.values())

    play.wait_until("all jobs had started", 2 * play.seconds, is_settled, pause=2)
    return queue


def final_runs(job: Job, last: Row, accounted: list[Row]) -> list[Row]:
    """Under the fast clock slurmdbd now and then misses a start, which squeue then gives."""
    if accounted and all(accounted[-1][column] == last[column] for column in ("Start", "Partition")):
        return accounted
    return [*(row for row in accounted
              if row["State"] in ("PREEMPTED", "REQUEUED") and row["Start"] != last["Start"]),
            as_accounted(last, job.request, job.limit)]


def play_jobs(play: Play, cluster: Sandbox) -> list[list[Row]]:
    """The runs of each of the stretch's jobs. The last of each may not have ended."""
    site, jobs = play.stretch.site, play.stretch.jobs
    use_real_clock(cluster)
    if site.has_accounts:
        add_accounts(play, cluster)
    began, ids = time.monotonic(), []
    for job in jobs:
        play.pause(began + job.submit / play.rate - time.monotonic())
        ids.append(submit(job, play, cluster))
    queue = final_queue(play, cluster)
    play.pause(REPORT_SECONDS if site.has_accounts else 0)
    runs = accounted_runs(cluster) if site.has_accounts else {}
    return [final_runs(job, queue[job_id], runs.get(job_id, [])) for job_id, job in zip(ids, jobs)]
