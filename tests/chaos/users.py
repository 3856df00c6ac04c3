"""Submits the jobs of a chaos run, and keeps a backlog."""

import random
import time

import campus
from records import Submission
from stage import Stage, as_user

BACKLOG = 300
HOMES = {"hot": 80, "open": 8, "club": 4, "guild": 4, "brief": 4, "gpu1": 7, "gpu2": 4,
         "island": 8, "scavenge": 8, "warm": 12, "hall": 1, "phys": 3, "chem": 1, "spare": 2}
PLAIN = Submission("", "man", "normal", ["warm"], minutes=5, cpus=1, memory=0, gpus=0, tasks=1,
                   opted_out=False, seconds=0.2)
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
            # With a list, Slurm looks for the association of its first partition only. It
            # also keeps a preempted job's billing, and spare is often preempted.
            if (len(job.homes) == 1 or job.user != "lp" and "spare" not in job.homes) and all(
                    campus.admits(home, job, campus.minutes_of(job)) for home in job.homes):
                return job

    def invent_hole(self) -> list[Submission]:
        """Jobs that make backfill keep a receiver's nodes half idle for some seconds.

        One takes over half of each node, and the next needs a whole one. Short
        guests fit in before it, and long ones would delay it.
        """
        home, user = self.random.choice([("open", "man"), ("club", "games"), ("guild", "man")])
        partition = campus.PARTITIONS[home]
        wide = PLAIN._replace(user=user, homes=[home], cpus=partition.cpus, opted_out=True, seconds=0)
        return [wide._replace(minutes=4, cpus=partition.cpus // 2 + 1, tasks=partition.nodes,
                              seconds=5), wide]

    def invent_turn(self) -> list[Submission]:
        """A job as wide as a node loses patience at home, and hall is free before that.

        Its QOS keeps it from the owners' nodes.
        """
        wide = PLAIN._replace(qos="high", cpus=8)
        return [wide._replace(minutes=20, seconds=6, opted_out=True),
                wide._replace(homes=["hall"], cpus=2, minutes=2, seconds=4.5), wide]

    def invent_crowd(self) -> list[Submission]:
        """Scavengers fill an owner's nodes, and then more jobs come than their homes can hold."""
        homes = self.random.choice([["warm"], ["warm"], ["warm", "island"], ["brief", "warm"]])
        return [PLAIN._replace(homes=["spare"], cpus=8, tasks=2, seconds=2),
                PLAIN._replace(homes=homes, cpus=4, memory=100, tasks=6, seconds=2)]

    def invent_recall(self) -> list[Submission]:
        home, self.stage.recaller = self.stage.recaller or self.random.choice(campus.OWNERS), ""
        return [PLAIN._replace(user="games" if home == "phys" else "man", homes=[home], cpus=8,
                               tasks=campus.PARTITIONS[home].nodes)]

    def invent_rush(self) -> list[Submission]:
        """Overfills two donors, so that even a short and slow run has guests of both kinds."""
        hot = PLAIN._replace(homes=["hot"])
        return [hot._replace(cpus=24, tasks=2, seconds=3, opted_out=True), *[hot] * 8,
                PLAIN._replace(cpus=4, tasks=10, seconds=1.5)]

    def invent_next(self, most_tasks: int) -> list[Submission]:
        scenes = {self.invent_hole: 20, self.invent_turn: 6, self.invent_crowd: 10,
                  self.invent_recall: 10, list: 954}
        jobs = (self.invent_recall() if self.stage.recaller else
                self.random.choices(list(scenes), list(scenes.values()))[0]())
        fits = 0 < sum(job.tasks for job in jobs) <= most_tasks
        return jobs if fits else [self.invent_valid(most_tasks)]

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
            if stage.backlog >= BACKLOG and not stage.recaller:
                time.sleep(0.1)
                continue
            jobs = self.invent_rush() if stage.calm and left == count else self.invent_next(left)
            for job in filter(self.try_to_submit, jobs):
                left -= job.tasks
                stage.backlog += job.tasks
                stage.progress = 1 - left / count
                # Even a short run lasts long enough for each kind of fault.
                time.sleep(16 * job.tasks / count if count < 1000 and not stage.calm else 0)
