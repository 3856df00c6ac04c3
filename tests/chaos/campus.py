"""The cluster of the chaos run, and what its rules mean, worked out without Slurm."""

from typing import NamedTuple

from records import Submission


class Partition(NamedTuple):
    """Memory is in MB and time in minutes. A 0 leaves the setting out."""
    nodes: int
    cpus: int
    # What a CPU, an MB and a GPU are billed. They cross, so that the job's
    # shape decides which way is the dearer one.
    weights: tuple[int, int, int]
    default_time: int
    mem_per_cpu: int = 0
    max_time: int = 0
    gpus: int = 0
    mem_per_gpu: int = 0
    words: str = ""
    tier: int = 2
    # One with no nodes of its own lies over those of these, whose jobs preempt its own.
    over: tuple[str, ...] = ()
    state: str = "UP"


class Lender(NamedTuple):
    """A receiver's options. patience is in seconds, and max_lend in percent."""
    via: str = ""
    allow: str = ""
    patience: int = 0
    max_lend: int = 0


# The sandbox's default, and that of both GPU partitions.
MEM_PER_CPU, CPUS_PER_GPU = 100, 2
GUESTS, OWNERS = "guests", ("phys", "chem")
PARTITIONS = {
    "hot": Partition(2, 24, (600, 1, 0), 4, 200),
    "open": Partition(2, 24, (300, 2, 0), 30, 400, words="DenyQos=low"),
    "club": Partition(2, 16, (500, 1, 0), 8, words="AllowAccounts=physics"),
    "guild": Partition(2, 16, (600, 1, 0), 15, 50, words="AllowGroups=man"),
    "brief": Partition(2, 8, (200, 1, 0), 3, 300, max_time=5),
    "gpu1": Partition(1, 16, (600, 0, 1000), 7, 250, gpus=4),
    "gpu2": Partition(1, 24, (400, 0, 1400), 12, gpus=8, mem_per_gpu=1500),
    # With no DefaultTime, a job gets its limit only as it starts.
    "island": Partition(1, 12, (600, 2, 0), 0, 150, max_time=20),
    "scavenge": Partition(0, 8, (300, 1, 0), 4, 350, tier=1, over=("club", "open")),
    "warm": Partition(1, 8, (600, 1, 0), 4, 200),
    "hall": Partition(1, 8, (400, 1, 0), 9, 250),
    "phys": Partition(2, 8, (900, 1, 0), 6, 120, max_time=10, words="AllowAccounts=physics", tier=3),
    "chem": Partition(1, 8, (800, 2, 0), 11, words="AllowGroups=man", tier=3),
    GUESTS: Partition(0, 8, (400, 1, 0), 13, 300, max_time=30, words="DenyQos=high", over=OWNERS,
                      state="DRAIN"),
    "spare": Partition(0, 8, (100, 1, 0), 5, 80, tier=1, over=OWNERS),
}
# The other receivers have the default options. No job may queue in chem, as it could preempt.
LENDERS = {"hall": Lender(patience=3),
           "phys": Lender(GUESTS, "preemptible+preempt", patience=6),
           "chem": Lender(GUESTS, "preemptible", patience=3, max_lend=50)}
MOST_RECALLS = 2
GROUPS = [["hot", "open", "club", "guild", "brief"], ["gpu1", "gpu2"]]
ONE_WAY = {"hot": ["gpu2", "scavenge"], "island": ["open", "phys"], "scavenge": ["brief"],
           "warm": list(LENDERS), "guild": ["chem"]}
ACCOUNTS = {"games": "physics", "man": "users", "lp": "art"}
# lp has an association in each of these, and no general one.
LP_PARTITIONS = ["hot", "brief", "gpu1", "island", "warm", "hall", GUESTS]
PARTITION_QOS = {"brief": "capped"}

SACCTMGR = [
    "add qos low MaxJobsPerUser=24 MaxJobsAccruePerUser=10",
    "add qos high Priority=10 GrpTRES=cpu=48 MaxSubmitJobsPerUser=500",
    "add qos capped GrpTRES=cpu=12",
    "add account physics,art GrpTRES=cpu=96,gres/gpu=8 GrpTRESRunMins=cpu=100000",
    "add user games account=physics MaxJobs=64 MaxSubmitJobs=1000",
    f"add user lp account=art partition={','.join(LP_PARTITIONS)} MaxJobs=24 GrpJobsAccrue=20",
    "modify user games,man,lp set qos=normal,low,high",
    "modify user lp set DefaultAccount=art",
    "delete user lp account=users",
]


class Size(NamedTuple):
    cpus: int
    memory: int
    gpus: int


def settings(name: str) -> str:
    """The words of a partition's line in slurm.conf."""
    partition = PARTITIONS[name]
    cpu, memory, gpu = partition.weights
    values = {"DefaultTime": partition.default_time, "MaxTime": partition.max_time,
              "DefMemPerCPU": partition.mem_per_cpu, "DefMemPerGPU": partition.mem_per_gpu,
              "DefCpuPerGPU": CPUS_PER_GPU * bool(partition.gpus),
              "PriorityTier": partition.tier, "PreemptMode": "" if partition.over else "OFF",
              "State": partition.state}
    return " ".join([f"TRESBillingWeights=CPU={cpu},Mem={memory},GRES/gpu={gpu}", partition.words,
                     *(f"{key}={value}" for key, value in values.items() if value)])


def scheduler_parameters(*more: str) -> str:
    groups = "/".join("+".join(group) for group in GROUPS)
    routes = "/".join(f"{home}>{'+'.join(to)}" for home, to in ONE_WAY.items())
    units = {"patience": "s", "max_lend": "%"}
    lending = [f"spillway_{option}@{name}={value}{units.get(option, '')}"
               for name, one in LENDERS.items() for option, value in one._asdict().items() if value]
    return ",".join([f"bf_continue,spillway_groups={groups},spillway_routes={routes}", *lending,
                     "spillway_move_cost=1s,spillway_tune_period=5s", *more])


def owner(node: str) -> str:
    return node.partition("-")[0]


def has_node(partition: str, node: str) -> bool:
    return owner(node) in (PARTITIONS[partition].over or [partition])


def lender(name: str) -> Lender:
    return LENDERS.get(name, Lender())


def receiver_of(partition: str, node: str) -> str:
    """Whose guest a job is that runs there."""
    return owner(node) if partition == GUESTS else partition


def outranks(partition: str, victim: str, node: str) -> bool:
    return has_node(partition, node) and PARTITIONS[partition].tier > PARTITIONS[victim].tier


def lets_preempt(receiver: str) -> bool:
    return "preempt" in lender(receiver).allow.split("+")


def lets_queue(receiver: str) -> bool:
    """Whether Spillway may have jobs queue there too, for Slurm to start."""
    options = lender(receiver)
    return lets_preempt(receiver) or bool(options.patience) and not any(
        receiver in one.over and one.tier < PARTITIONS[options.via or receiver].tier
        for one in PARTITIONS.values())


def has_route(home: str, receiver: str) -> bool:
    return receiver in ONE_WAY.get(home, []) or any(
        home in group and receiver in group for group in GROUPS)


def size_at(home: str, job: Submission) -> Size:
    partition = PARTITIONS[home]
    cpus = job.cpus or CPUS_PER_GPU * job.gpus or 1
    return Size(cpus, job.memory or partition.mem_per_gpu * job.gpus
                or (partition.mem_per_cpu or MEM_PER_CPU) * cpus, job.gpus)


def minutes_of(job: Submission) -> int:
    """A DefaultTime is taken at submission, and stays if the job's home is changed."""
    home = PARTITIONS[job.homes[0]]
    return job.minutes or home.default_time or home.max_time


def waits_with_no_limit(job: Submission) -> bool:
    return not job.minutes and not PARTITIONS[job.homes[0]].default_time


def billing(partition: str, size: Size) -> int:
    return sum(weight * count for weight, count in zip(PARTITIONS[partition].weights, size))


def admits(name: str, job: Submission, minutes: int) -> bool:
    partition = PARTITIONS[name]
    if job.user == "lp" and name not in LP_PARTITIONS:
        return False
    if job.gpus > partition.gpus or job.cpus > partition.cpus or 0 < partition.max_time < minutes:
        return False
    return {"open": job.qos != "low", "club": ACCOUNTS[job.user] == "physics",
            "guild": job.user == "man", "phys": ACCOUNTS[job.user] == "physics",
            "chem": job.user == "man", GUESTS: job.qos != "high"}.get(name, True)
