"""Submits the jobs of a chaos run, and keeps a backlog."""

import random
import time

import campus
from records import Submission
from stage import Stage, as_user

BACKLOG = 300
HOMES = {"hot": 70, "open": 8, "club": 4, "guild": 4, "brief": 4, "gpu1": 7, "gpu2": 4,
         "island": 8, "scavenge": 8, "hall": 3, "phys": 5, "chem": 2, "spare": 4}
SCRIPT = """#!/bin/bash
mark() {
	echo "$1|$SLURM_JOB_NAME|$SLURM_ARRAY_TASK_ID|${SLURM_RESTART_COUNT:-0}|\
$SLURM_JOB_PARTITION|$SLURMD_NODENAME|$SPILLWAY_FROM|$SPILLWAY_QUEUED|$$|\
${EPOCHREALTIME/,/.}" >>marks
}
mark began
sleep "$1" && mark finished
"""


class Users:
    def __init__(self, stage: Stage, seed: int) -> None:
        self.stage, self.random = stage, random.Random(f"{seed}/users")
        self.previous = ""
        work = stage.cluster.folder / "work"
        (work / "marks").touch()
        (work / "marks").chmod(0o666)
        (work / "job").write_text(SCRIPT)
        (work / "job").chmod(0o644)

    def invent(self, most_tasks: int) -> Submission:
        pick = self.random.choice
        homes = self.random.choices(list(HOMES), list(HOMES.values()), k=pick([1] * 14 + [2]))
        home = campus.PARTITIONS[homes[0]]
        job = Submission(
            name="", user=pick(list(campus.ACCOUNTS)),
            qos=pick(["normal"] * 4 + ["low", "high"]), homes=list(dict.fromkeys(homes)),
            minutes=pick([0, 0, 2, 3, 5, 10, 20, 60]), cpus=pick([0] * 6 + [1] * 8 + [2, 2, 4, 8]),
            memory=pick([0, 0, 0, 100, 500, 2000]), gpus=pick([1, 1, 2]) if home.gpus else 0,
            tasks=min(most_tasks, pick([1] * 6 + [4, 16])), opted_out=self.random.random() < 0.04,
            held=self.random.random() < 0.03 and not self.stage.calm,
            seconds=pick([0, 0.2, 0.5, 1, 1.5]))
        # The other accounts have GrpTRESRunMins, and Slurm would never start it.
        if campus.waits_with_no_limit(job):
            job = job._replace(user="man")
        # Slurm does not say whose defaults a job in several partitions gets.
        if len(job.homes) > 1:
            job = job._replace(minutes=job.minutes or 5, cpus=job.cpus or 1, memory=job.memory or 100)
        return job

    def invent_valid(self, most_tasks: int) -> Submission:
        while True:
            job = self.invent(most_tasks)
            # With a list, Slurm looks for the association of its first partition only.
            if (job.user != "lp" or len(job.homes) == 1) and all(
                    campus.admits(home, job, campus.minutes_of(job)) for home in job.homes):
                return job

    def invent_hole(self) -> list[Submission]:
        """Jobs that make backfill keep a receiver's nodes half idle for some seconds.

        One takes over half of each node, and the next needs a whole one. Short
        guests fit in before it, and long ones would delay it.
        """
        home, user = self.random.choice([("open", "man"), ("club", "games"), ("guild", "man")])
        partition = campus.PARTITIONS[home]
        wide = Submission("", user, "normal", [home], minutes=5, cpus=partition.cpus, memory=0,
                          gpus=0, tasks=1, opted_out=True)
        return [wide._replace(minutes=4, cpus=partition.cpus // 2 + 1, tasks=partition.nodes,
                              seconds=5), wide]

    def invent_wide(self) -> list[Submission]:
        """Jobs that need a whole node of a lender.

        They wait for their turn in hall, keep guests out until those preempt, or recall guests.
        """
        home, user, cpus, tasks, seconds = self.random.choice([
            ("hot", "man", 16, 1, 1), ("island", "man", 12, 2, 1.5), ("spare", "man", 8, 2, 3),
            ("phys", "games", 8, 2, 0.5), ("chem", "man", 8, 1, 0.5)])
        return [Submission("", user, "normal", [home], minutes=5, cpus=cpus, memory=0, gpus=0,
                           tasks=tasks, opted_out=False, seconds=seconds)]

    def invent_next(self, most_tasks: int) -> list[Submission]:
        chance = self.random.random() if most_tasks > 3 else 1
        return (self.invent_hole() if chance < 0.015 else self.invent_wide() if chance < 0.06
                else [self.invent_valid(most_tasks)])

    def options(self, job: Submission) -> list[str]:
        pick = self.random.choice
        sizes = {"-t": job.minutes, "-c": job.cpus, "--mem=": job.memory, "--gres=gpu:": job.gpus}
        options = [f"-J{job.name}", f"-A{campus.ACCOUNTS[job.user]}", f"-q{job.qos}",
                   f"-p{','.join(job.homes)}", "-o/dev/null"]
        options += [f"{option}{value}" for option, value in sizes.items() if value]
        options += [f"--array=1-{job.tasks}{pick(['', '', '%4'])}"] * (job.tasks > 1)
        options += ["--comment=spillway:no"] * job.opted_out + ["--hold"] * job.held
        extra = pick(["--begin=now+2", "--nice=100", self.previous] + [""] * 30)
        options += [extra] * (bool(extra) and not self.stage.calm)
        return options + ["job", str(job.seconds)]

    def sbatch(self, job: Submission) -> bool:
        job = job._replace(name=f"c{len(self.stage.submissions)}")
        options, began = self.options(job), time.time()
        self.stage.submissions[job.name] = job
        done = self.stage.cluster.attempt(*as_user(job.user), "sbatch", "--parsable", *options)
        job = job._replace(id="" if done.returncode else done.stdout.strip(),
                           began=began, ended=time.time())
        self.stage.submissions[job.name] = job
        self.previous = f"--dependency=afterany:{job.id}" if job.id else ""
        return bool(job.id)

    def try_to_submit(self, job: Submission) -> bool:
        if len(job.homes) == 1:
            return self.sbatch(job)
        if not self.stage.no_lists.acquire(blocking=False):
            return False
        try:
            return self.sbatch(job)
        finally:
            self.stage.no_lists.release()

    def submit(self, count: int) -> None:
        stage, left = self.stage, count
        while left and not stage.over.is_set():
            if stage.backlog >= BACKLOG:
                time.sleep(0.1)
                continue
            for job in filter(self.try_to_submit, self.invent_next(left)):
                left -= job.tasks
                stage.backlog += job.tasks
                stage.progress = 1 - left / count
                # Even a short run lasts long enough for each kind of fault.
                time.sleep(20 * job.tasks / count if count < 1000 and not stage.calm else 0)
