#!/usr/bin/env python3
"""Prints the nodes and partitions of a made-up site: random_site.py SEED [LABS]"""
import random
import sys

HARDWARE = [
    "CPUs=8 RealMemory=32000",
    "CPUs=16 RealMemory=64000 Features=intel",
    "Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=64000",
    "CPUs=8 RealMemory=512000",
    "CPUs=8 RealMemory=32000 Features=aarch64",
    "CPUs=8 RealMemory=64000 Gres=gpu:2",
    "CPUs=8 RealMemory=64000 Gres=gpu:v100:2",
    "CPUs=16 RealMemory=64000 Gres=gpu:a100:4",
]
PREEMPTION = [
    "",
    "PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE",
    "PreemptType=preempt/partition_prio\nPreemptMode=CANCEL",
    "PreemptType=preempt/partition_prio\nPreemptMode=SUSPEND,GANG\nJobRequeue=0",
    "PreemptType=preempt/qos\nPreemptMode=REQUEUE",
]
TERMS = [
    ["MaxTime=1:00:00", "MaxTime=2-0", "MaxTime=30-0"],
    ["TRESBillingWeights=CPU=0", "TRESBillingWeights=CPU=2", "TRESBillingWeights=CPU=1,Mem=0.25G"],
    ["PriorityTier=0", "PriorityTier=2", "PriorityTier=10"],
    ["OverSubscribe=EXCLUSIVE", "OverSubscribe=NO", "OverSubscribe=FORCE:2"],
    ["DefMemPerCPU=1000", "DefMemPerCPU=2000"],
    ["MaxNodes=1", "MinNodes=2"],
    ["QOS=one", "QOS=two"],
    ["OverTimeLimit=5"],
    ["PreemptMode=OFF"],
]
INHERITED = TERMS + [
    ["Hidden=YES"],
    ["RootOnly=YES", "ReqResv=YES", "State=DOWN"],
    ["AllowGroups=hpc", "AllowAccounts=campus", "AllowQos=normal"],
    ["Priority=5"],
]
PUBLIC_NAMES = ["batch", "guests", "deferred", "bigmem", "gpu", "debug", "long"]


class Site:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines = [self.random.choice(PREEMPTION)]
        self.racks: list[str] = []

    def words(self, choices: list[list[str]]) -> str:
        return " ".join(self.random.choice(words) for words in choices if self.random.random() < 0.2)

    def add_rack(self) -> str:
        hardware = self.random.choice(HARDWARE[:3] * 2 + HARDWARE)
        self.racks.append(f"r{len(self.racks)}n[1-{self.random.randint(1, 4)}]")
        self.lines.append(f"NodeName={self.racks[-1]} {hardware}")
        return self.racks[-1]

    def choose_nodes(self) -> str:
        draw = self.random.random()
        if draw < 0.15 and self.racks:
            return self.random.choice(self.racks)
        return self.add_rack() if draw < 0.85 else f"{self.add_rack()},{self.add_rack()}"

    def add_partition(self, name: str, own_words: str) -> None:
        self.lines.append(f"PartitionName={name} Nodes={self.choose_nodes()} {own_words} {self.words(TERMS)}")

    def maybe(self, line: str) -> None:
        if self.random.random() < 0.4:
            self.lines.append(line)


def main() -> None:
    site = Site(int(sys.argv[1]))
    labs = int(sys.argv[2]) if len(sys.argv) > 2 else site.random.randint(0, 5)
    site.maybe("SchedulerType=sched/backfill")
    site.maybe("SchedulerParameters=bf_continue,defer")
    site.maybe("DefMemPerCPU=500")
    site.maybe(f"PartitionName=DEFAULT {site.words(TERMS)}")
    for number, name in enumerate(site.random.sample(PUBLIC_NAMES, site.random.randint(1, 4))):
        site.add_partition(name, "" if number else "Default=YES")
    site.maybe("PartitionName=scavenger Nodes=ALL PriorityTier=1")
    for lab in range(labs):
        key = site.random.choice(["AllowGroups", "AllowAccounts", "AllowQos"])
        site.add_partition(f"lab{lab}", f"{key}=lab{lab}" + site.random.choice(["", ",admins"]))
    site.maybe(f"PartitionName=DEFAULT {site.words(INHERITED)}")
    print("\n".join(site.lines), end="")


if __name__ == "__main__":
    main()
