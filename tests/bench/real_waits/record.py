"""The command "record": plays the stretches that OUT lacks, and saves what happened."""

import argparse
import json
import os
import re
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from real_waits.listing import Row, elapsed, ended, table
from real_waits.play import Play, Stopped, play_jobs, sandbox_options
from real_waits.recording import (ACCOUNTS, CONF, FIRST_SUBMITS, HISTORY, Outcome, Overheads,
                                  Result, is_complete, policies_of, result_file)
from real_waits.stretch import Job, Stretch, find_logs, make_stretch
from sandbox import Failure, Sandbox, sandbox, say

MEMORY_FOLDER = Path("/dev/shm")


def scratch_folder() -> Path:
    """Under the fast clock, slurmctld syncs its state to disk many times a second."""
    usable = MEMORY_FOLDER.is_dir() and not os.statvfs(MEMORY_FOLDER).f_flag & os.ST_NOEXEC
    return MEMORY_FOLDER if usable else Path("/tmp")


def overheads_of(jobs: list[Job], runs: list[list[Row]], cluster: Sandbox) -> Overheads:
    origin = int(runs[0][0]["Submit"])
    overruns = [elapsed(own[-1]) - job.run for job, own in zip(jobs, runs)
                if own[-1]["State"] == "COMPLETED"]
    cycle = re.search(r"Mean cycle: *(\d+)", cluster.run("sdiag").partition("Backfilling")[2])
    return {"submit_error": mean(abs(int(own[0]["Submit"]) - origin - job.submit)
                                 for job, own in zip(jobs, runs)),
            "overrun": mean(overruns or [0]),
            "backfill_cycle": int(cycle[1]) / 1e6 if cycle else 0,
            "faults": sum(own[-1]["State"] not in ("RUNNING", "COMPLETED") for own in runs)}


def outcome_of(job: Job, runs: list[Row]) -> Outcome:
    *earlier, last = runs
    submit, start = int(runs[0]["Submit"]), int(last["Start"])
    return {"user": job.user, "home": job.home.name, "cpus": job.request.cpus, "run": job.run,
            "submit": submit, "start": start, "end": int(last["End"]),
            "partition": last["Partition"], "restarts": len(earlier),
            "lost_work": job.request.cpus * sum(map(elapsed, earlier)),
            "wait": start - submit - sum(map(elapsed, earlier))}


def save_history(folder: Path, runs: list[list[Row]]) -> None:
    (folder / HISTORY).write_text(table(own[-1] for own in runs))
    (folder / FIRST_SUBMITS).write_text(table(
        own[-1] | {column: own[0][column] for column in ("Submit", "Eligible")} for own in runs))


def save_site(folder: Path, play: Play, cluster: Sandbox) -> None:
    lines = (cluster.folder / "slurm.conf").read_text().splitlines(keepends=True)
    (folder / CONF).write_text("".join(line for line in lines if str(cluster.folder) not in line))
    if play.stretch.site.has_accounts:
        (folder / ACCOUNTS).write_text("".join(
            cluster.run("sacctmgr", "-P", "show", entity) for entity in ("assoc", "qos")))


def save(folder: Path, play: Play, cluster: Sandbox, runs: list[list[Row]]) -> None:
    jobs = play.stretch.jobs
    overheads = overheads_of(jobs, runs, cluster)
    for job, own in zip(jobs, runs):
        if own[-1]["State"] == "RUNNING":
            own[-1] = ended(own[-1], job.run + round(overheads["overrun"]))
    if play.policy == "none":
        save_history(folder, runs)
    if play.policy == "spillway":
        save_site(folder, play, cluster)
    (folder / f"{play.policy}.psv").write_text(table(run for own in runs for run in own))
    shutil.copyfile(cluster.log, folder / f"{play.policy}.log")
    result: Result = {"log": play.stretch.log.name, "overheads": overheads,
                      "jobs": list(map(outcome_of, jobs, runs))}
    result_file(folder, play.policy).write_text(json.dumps(result) + "\n")


def record_policy(folder: Path, play: Play) -> None:
    """A failure stops the stretch's other policies, and nothing else."""
    try:
        with sandbox(lambda _: sandbox_options(play), parent=scratch_folder()) as cluster:
            try:
                save(folder, play, cluster, play_jobs(play, cluster))
            except Stopped:
                pass
    except Exception as error:
        say(f"{play.stretch.name}, {play.policy}: "
            f"{error if isinstance(error, Failure) else repr(error)}")
        if not result_file(folder, play.policy).exists():
            play.stopping.set()


def record_stretch(stretch: Stretch, options: argparse.Namespace, stopping: threading.Event) -> None:
    if stopping.is_set():
        return
    folder, began = options.out / stretch.name, time.monotonic()
    folder.mkdir(parents=True, exist_ok=True)
    for policy in policies_of(folder):
        result_file(folder, policy).unlink(missing_ok=True)
    say(f"{stretch.name}: {len(stretch.jobs)} jobs of {stretch.log.name}, whose mean run is "
        f"{mean(job.run for job in stretch.jobs):.0f} s")
    with ThreadPoolExecutor(len(policies_of(folder))) as pool:
        for policy in policies_of(folder):
            pool.submit(record_policy, folder, Play(stretch, policy, options.rate,
                                                    60 * options.minutes, options.params, stopping))
    if is_complete(folder):
        say(f"{stretch.name}: recorded in {time.monotonic() - began:.0f} s")


def record(options: argparse.Namespace) -> None:
    if "campus" in options.kind and os.geteuid() != 0:
        raise Failure("only root can run the jobs of the campus's users; see --kind")
    logs = find_logs(options.traces)
    # All are made first, since that takes CPU time that the clusters need.
    stretches = [make_stretch(kind, seed, logs, options.jobs, 60 * options.minutes * options.rate)
                 for seed in dict.fromkeys(options.seeds) for kind in dict.fromkeys(options.kind)
                 if not is_complete(options.out / f"{kind}-{seed}")]
    stops = [threading.Event() for _ in stretches]
    with ThreadPoolExecutor(options.side_by_side) as pool:
        try:
            for future in [pool.submit(record_stretch, stretch, options, stopping)
                           for stretch, stopping in zip(stretches, stops)]:
                future.result()
        finally:
            for stopping in stops:
                stopping.set()
    if failed := [stretch.name for stretch in stretches if not is_complete(options.out / stretch.name)]:
        raise Failure(f"{', '.join(failed)} failed; the same command plays only those again")
