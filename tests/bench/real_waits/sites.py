"""The kinds of cluster, and the load that each is given. Memory is in MB."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sandbox import TOP

HOUR = 3600
FAIR_SHARE = ("PriorityType=priority/multifactor", "PriorityWeightFairshare=100000",
              "PriorityWeightAge=1000")


class Request(NamedTuple):
    cpus: int
    nodes: int  # 0 lets Slurm spread the CPUs
    memory_per_cpu: int = 0  # 0 is the default, which is never short
    gpus: int = 0

    def weight(self) -> int:
        """What it adds to the load of a partition, in the units of capacity()."""
        return self.gpus or self.cpus


class Partition(NamedTuple):
    """The CPUs, memory and GPUs are those of its smallest node."""
    name: str
    nodes: int
    cpus: int
    memory: int = 16000
    gpus: int = 0
    longest_limit: int = 12 * HOUR

    def capacity(self) -> int:
        return self.nodes * (self.gpus or self.cpus)

    def can_run(self, request: Request) -> bool:
        room = min(self.cpus, self.memory // max(1, request.memory_per_cpu))
        nodes = request.nodes or self.nodes
        return nodes <= self.nodes and request.cpus <= nodes * room and request.gpus <= self.gpus

    def sandbox_option(self) -> str:
        gres = f" Gres=gpu:{self.gpus}" if self.gpus else ""
        return f"--partition={self.name}:{self.nodes}x{self.cpus} RealMemory={self.memory}{gres}"


class Demand(NamedTuple):
    """The jobs that one stretch of a log brings to some partitions."""
    homes: tuple[Partition, ...]
    share: float  # of the site's jobs
    load: float  # on the homes together
    memory: tuple[float, ...] = (0,)  # for each CPU, in multiples of what a node has for each
    one_node: bool = False
    logins: tuple[int, ...] = (0,)  # indexes in the sandbox's users
    account: str = ""  # if not the user's own
    source: int | None = None  # the log's partition, from 0, if not all of them


class Site(NamedTuple):
    options: tuple[str, ...]  # of "sandbox up"
    demands: tuple[Demand, ...]
    params: str  # Spillway's
    receivers: dict[str, list[Partition]]  # where those lead from each home
    has_accounts: bool = False
    qos_limits: tuple[tuple[str, str], ...] = ()
    late_lines: tuple[str, ...] = ()  # of slurm.conf; they name accounts or QOSs
    log: str = ""  # the scenario that it needs, if any


def site_of_groups(*groups: Demand) -> Site:
    names = "/".join("+".join(home.name for home in group.homes) for group in groups)
    return Site(tuple(home.sandbox_option() for group in groups for home in group.homes),
                groups, f"spillway_groups={names}",
                {home.name: [other for other in group.homes if other != home]
                 for group in groups for home in group.homes})


def plain(seed: int) -> Site:
    sizes = (4, 4, 3, 3) if seed % 2 else (5, 4, 3)
    homes = tuple(Partition(f"p{i}", nodes, 8) for i, nodes in enumerate(sizes, 1))
    return site_of_groups(Demand(homes, 1, 1.0))


def gpu(_seed: int) -> Site:
    cpus = (Partition("thin", 4, 8, 16000), Partition("medium", 3, 8, 32000),
            Partition("fat", 2, 16, 128000))
    gpus = (Partition("gpu2", 2, 8, 64000, 2), Partition("gpu4", 2, 16, 128000, 4))
    return site_of_groups(Demand(cpus, 0.75, 0.95, memory=(0.25, 0.5, 0.5, 1, 1, 2)),
                          Demand(gpus, 0.25, 0.95, memory=(0.25, 0.5, 1)))


def fair_share(seed: int) -> Site:
    site = plain(seed)
    return site._replace(options=site.options + FAIR_SHARE, has_accounts=True)


def campus(_seed: int) -> Site:
    lines = (TOP / "tests/data/sites/campus.conf").read_text().splitlines()[1:]
    normal, long = Partition("normal", 3, 8, 32000), Partition("long", 2, 8, 32000)
    short = normal._replace(name="short", longest_limit=2 * HOUR)
    bigmem = Partition("bigmem", 1, 16, 512000)
    v100, a100 = Partition("v100", 1, 8, 64000, 2), Partition("a100", 1, 16, 128000, 4)
    # The third user is lp, whose group owns chem.
    public, chemists = (0, 1), (2,)
    demands = (
        Demand((normal,), 0.25, 0.7, logins=public),
        Demand((short,), 0.12, 0.15, logins=public),
        Demand((long,), 0.08, 0.3, one_node=True, logins=public),
        Demand((bigmem,), 0.1, 0.45, memory=(0.25, 0.5, 1, 1.5), logins=public),
        Demand((v100,), 0.08, 1.2, memory=(0.25, 0.5, 1), logins=public),
        Demand((a100,), 0.07, 0.65, memory=(0.25, 0.5, 1), logins=public),
        Demand((Partition("physics", 2, 16, 64000),), 0.13, 0.55, logins=public, account="physics"),
        Demand((Partition("chem", 1, 12, 48000),), 0.09, 0.55, logins=chemists),
        # It lies over all nodes, but its jobs are sized for two.
        Demand((Partition("scavenger", 2, 8, 32000),), 0.08, 0.5, one_node=True, logins=public))
    return Site(tuple(re.sub(r" QOS=\w+", "", line) for line in lines), demands,
                "spillway_routes=normal+short+long>bigmem/v100>a100,"
                "spillway_allow@bigmem+a100=dearer",
                {"normal": [bigmem], "short": [bigmem], "long": [bigmem], "v100": [a100]},
                has_accounts=True,
                qos_limits=(("long", "MaxTRESPerUser=cpu=8"), ("v100", "MaxTRESPerUser=gres/gpu=2")),
                late_lines=tuple(line for line in lines if " QOS=" in line))


def recall(_seed: int) -> Site:
    homes = [Partition(f"p{i}", 3, 8) for i in range(1, 5)]
    nodes = ",".join(f"{owner.name}-[1-{owner.nodes}]" for owner in homes[1:])
    low_tier = f"Nodes={nodes} PriorityTier=1 PreemptMode=REQUEUE"
    options = (*(f"{home.sandbox_option()} PriorityTier=2 PreemptMode=OFF" for home in homes),
               "PreemptType=preempt/partition_prio", "PreemptMode=REQUEUE",
               f"PartitionName=scavenger {low_tier}", f"PartitionName=guests {low_tier} State=DRAIN")
    # The shares of the jobs and the loads are the scenario's own.
    demands = tuple(Demand((home,), share, load, source=i) for i, (home, share, load) in enumerate(
        zip(homes, (0.46, 0.23, 0.21, 0.1), (1.36, 0.45, 0.38, 0.4))))
    return Site(options, demands,
                "spillway_routes=p1>p2+p3+p4,spillway_via=guests,spillway_allow=preemptible",
                {"p1": homes[1:]}, has_accounts=True, log="hpc2n-skew")


BALANCING_KINDS = ("plain", "gpu", "fair-share", "campus")
KINDS: dict[str, Callable[[int], Site]] = {
    "plain": plain, "gpu": gpu, "fair-share": fair_share, "campus": campus, "recall": recall}
