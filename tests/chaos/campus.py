"""The cluster of the chaos run, its rules, and the records that a run leaves."""

from typing import NamedTuple

PARTITIONS = {
    "hot": "2x12",
    "open": "2x16 DenyQos=low",
    "club": "2x8 AllowAccounts=physics",
    "guild": "2x8 AllowGroups=man",
    "brief": "2x8 MaxTime=5 QOS=capped",
    "gpu1": "1x8 Gres=gpu:2",
    "gpu2": "1x16 Gres=gpu:6",
    "island": "1x8",
}
# It lies over the nodes of two partitions, whose jobs preempt its own.
SCAVENGER, PREEMPTORS = "scavenge", {"open", "club"}
GROUPS = [["hot", "open", "club", "guild", "brief"], ["gpu1", "gpu2"]]
ONE_WAY = {"hot": ["gpu2", SCAVENGER], "island": ["open"], SCAVENGER: ["brief"]}
ACCOUNTS = {"games": "physics", "man": "users", "lp": "art"}
# lp has an association in each of these, and no general one.
LP_PARTITIONS = ["hot", "brief", "gpu1", "island"]

SACCTMGR = [
    "add qos low MaxJobsPerUser=24 MaxJobsAccruePerUser=10",
    "add qos high Priority=10 GrpTRES=cpu=48 MaxSubmitJobsPerUser=500",
    "add qos capped GrpTRES=cpu=12",
    "add account physics,art GrpTRES=cpu=96,gres/gpu=6 GrpTRESRunMins=cpu=100000",
    "add user games account=physics MaxJobs=64 MaxSubmitJobs=1000",
    f"add user lp account=art partition={','.join(LP_PARTITIONS)} MaxJobs=24 GrpJobsAccrue=20",
    "modify user games,man,lp set qos=normal,low,high",
    "modify user lp set DefaultAccount=art",
    "delete user lp account=users",
]


class Submission(NamedTuple):
    """name is unique. job is empty unless sbatch reported success."""
    name: str
    user: str
    qos: str
    homes: list[str]
    minutes: int
    cpus: int
    gpus: int
    tasks: int
    opted_out: bool
    job: str = ""
    at: float = 0


class Event(NamedTuple):
    """Something done to a job, a node, a partition or slurmctld."""
    kind: str
    target: str
    began: float
    ended: float
    detail: str = ""


class Run(NamedTuple):
    """What a job's script wrote as it started."""
    name: str
    task: str
    job: str
    restarts: str
    partition: str
    node: str
    at: str


class Row(NamedTuple):
    """A line of sacct; the names are its columns."""
    JobName: str
    JobID: str
    JobIDRaw: str
    User: str
    Partition: str
    State: str
    Start: str
    End: str
    NodeList: str
    AllocCPUS: str
    TimelimitRaw: str
    AdminComment: str


def has_route(home: str, receiver: str) -> bool:
    return receiver in ONE_WAY.get(home, []) or any(
        home in group and receiver in group for group in GROUPS)


def admits(partition: str, job: Submission) -> bool:
    """What the lines above mean, worked out without Slurm."""
    if job.user == "lp" and partition not in LP_PARTITIONS:
        return False
    if job.gpus and not partition.startswith("gpu"):
        return False
    return {"open": job.qos != "low", "club": ACCOUNTS[job.user] == "physics",
            "guild": job.user == "man", "brief": job.minutes <= 5}.get(partition, True)
