"""Cuts stretches out of SWF logs, and scales them to a site. Times are in seconds."""

import functools
import gzip
import math
import random
import re
from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from real_waits.sites import BALANCING_KINDS, KINDS, Demand, Partition, Request, Site
from sandbox import Failure, say

SHORTEST_RUN, DAY = 60, 86400
GPU_COUNTS, GPU_CPU_SHARES = (1, 1, 1, 2, 2, 4), (0.25, 0.5, 1)
# The share of a partition that Slurm keeps busy while jobs wait, roughly.
PACKING = 0.8
# A few hundred narrower jobs could fill the partitions only with very long runs.
LEAST_MEAN_WIDTH = 0.1
DRAWS = 300


class Logged(NamedTuple):
    submit: float
    run: float
    limit: float
    width: float  # as a share of its partition
    user: int
    partition: int  # from 0


class Job(NamedTuple):
    submit: int
    run: int
    limit: int
    request: Request
    home: Partition
    user: str  # the log's, which is the job's name
    login: int
    account: str


class Backlog(NamedTuple):
    mean_wait: float
    end: float


class Stretch(NamedTuple):
    name: str
    site: Site
    log: Path
    jobs: list[Job]


@functools.cache
def read_log(path: Path) -> list[Logged]:
    content = path.read_bytes()
    text = (gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content).decode(
        "utf-8-sig", "replace")
    note = re.search(r"^; Note: sizes (\S+)", text, re.M)
    if not note:
        raise Failure(f'{path} has no line "; Note: sizes p1=100,..."')
    sizes = {int(name): int(size) for name, size in re.findall(r"p(\d+)=(\d+)", note[1])}
    jobs = []
    for number, line in enumerate(text.splitlines(), 1):
        if not (field := line.partition(";")[0].split()):
            continue
        try:
            submit, run, cpus, limit, user, home = (float(field[i]) for i in (1, 3, 4, 8, 11, 15))
        except (ValueError, IndexError):
            raise Failure(f"{path}:{number}: not a line of SWF") from None
        if run > 0 and 0 < cpus <= sizes.get(int(home), 0):
            jobs.append(Logged(submit, run, limit if limit > 0 else DAY, cpus / sizes[int(home)],
                               max(0, int(user)), int(home) - 1))
    return sorted(jobs, key=lambda job: job.submit)


def draw_shape(width: float, home: Partition, demand: Demand, chance: random.Random) -> Request:
    if home.gpus:
        gpus = min(chance.choice(GPU_COUNTS), home.gpus)
        cpus = round(gpus * home.cpus / home.gpus * chance.choice(GPU_CPU_SHARES))
        return Request(cpus, 1, gpus=gpus)
    cpus = max(1, round(width * home.capacity()))
    if cpus <= home.cpus or demand.one_node:
        return Request(min(cpus, home.cpus), 1)
    nodes = math.ceil(cpus / home.cpus)
    return chance.choice((Request(cpus, 0), Request(nodes * home.cpus, nodes)))


def draw_request(width: float, home: Partition, demand: Demand, chance: random.Random) -> Request:
    shape = draw_shape(width, home, demand, chance)
    requests = (shape._replace(memory_per_cpu=round(multiple * home.memory / home.cpus))
                for multiple in demand.memory)
    return chance.choice([request for request in requests if home.can_run(request)])


def scaled_run(run: float, factor: float, span: float) -> int:
    return round(max(SHORTEST_RUN, min(run * factor, span / 5)))


def factor_for(work: float, weighted_runs: list[tuple[int, float]], span: float) -> float:
    low, high = 1e-5, 1e3
    for _ in range(14):
        middle = math.sqrt(low * high)
        if sum(weight * scaled_run(run, middle, span) for weight, run in weighted_runs) < work:
            low = middle
        else:
            high = middle
    return high


def work_of(demand: Demand, span: float) -> float:
    return demand.load * span * sum(home.capacity() for home in demand.homes)


def scale(logged: list[Logged], demand: Demand, span: float, chance: random.Random) -> list[Job]:
    homes = [demand.homes[job.partition % len(demand.homes)] for job in logged]
    widening = max(1, LEAST_MEAN_WIDTH / fmean(job.width for job in logged))
    requests = [draw_request(min(1, job.width * widening), home, demand, chance)
                for job, home in zip(logged, homes)]
    factor = factor_for(work_of(demand, span),
                        [(request.weight(), job.run) for job, request in zip(logged, requests)], span)
    first, length = logged[0].submit, max(1, logged[-1].submit - logged[0].submit)
    jobs = []
    for job, home, request in zip(logged, homes, requests):
        run, user = scaled_run(job.run, factor, span), f"u{job.user}"
        limit = max(run + 60, min(job.limit * min(factor, run / job.run), home.longest_limit))
        jobs.append(Job(round((job.submit - first) * span / length), run,
                        60 * math.ceil(limit / 60), request, home, user,
                        demand.logins[job.user % len(demand.logins)], demand.account or user))
    return jobs


def backlog(jobs: list[Job], homes: tuple[Partition, ...]) -> Backlog:
    """Of these partitions as one pool, taking their jobs' work as a fluid."""
    speed, waited, end = PACKING * sum(home.capacity() for home in homes), 0.0, 0.0
    for job in jobs:
        if job.home in homes:
            waited += max(0, end - job.submit)
            end = max(end, job.submit) + job.request.weight() * job.run / speed
    return Backlog(waited / len(jobs), end)


def drained_at(jobs: list[Job], demand: Demand) -> float:
    return max(backlog(jobs, (home,)).end for home in demand.homes)


def flaws_of(jobs: list[Job], demand: Demand, span: float) -> list[str]:
    load = sum(job.request.weight() * job.run for job in jobs) / work_of(demand, span)
    cut_runs = sum(job.run >= round(span / 5) for job in jobs)
    flaws = {"a load that is off": abs(load - 1) > 0.05,
             "many runs cut short": cut_runs > len(jobs) / 3,
             "mostly one user's jobs": max(Counter(job.user for job in jobs).values()) > len(jobs) / 2,
             "little queueing under balancing":
                 len(demand.homes) > 1 and backlog(jobs, demand.homes).mean_wait < span / 6,
             "a queue that may last too long": drained_at(jobs, demand) > 2 * span}
    return [flaw for flaw, found in flaws.items() if found]


def draw_jobs(log: list[Logged], count: int, demand: Demand, span: float,
              chance: random.Random) -> tuple[list[Job], list[str]]:
    """The first stretch without flaws, or else the one with the fewest, and its flaws."""
    draws = []
    for _ in range(DRAWS):
        offset = chance.randint(0, len(log) - count)
        jobs = scale(log[offset:offset + count], demand, span, chance)
        draws.append((jobs, flaws_of(jobs, demand, span)))
        if not draws[-1][1]:
            break
    return min(draws, key=lambda draw: (len(draw[1]), drained_at(draw[0], demand)))


def find_logs(folder: Path) -> list[Path]:
    logs = sorted(path for path in folder.iterdir() if path.name.endswith((".swf", ".swf.gz")))
    if not logs:
        raise Failure(f"{folder} has no *.swf or *.swf.gz")
    return logs


def choose_log(kind: str, seed: int, site: Site, logs: list[Path]) -> Path:
    if not site.log:
        return logs[((seed - 1) * len(BALANCING_KINDS) + BALANCING_KINDS.index(kind)) % len(logs)]
    for path in logs:
        if path.name.partition(".")[0] == site.log:
            return path
    raise Failure(f"the kind {kind} needs the scenario {site.log}")


def make_stretch(kind: str, seed: int, logs: list[Path], count: int, seconds: int) -> Stretch:
    """About count jobs that arrive in the first half of the time, and start within it all."""
    name, site = f"{kind}-{seed}", KINDS[kind](seed)
    path = choose_log(kind, seed, site, logs)
    log, chance, jobs = read_log(path), random.Random(name), []
    for demand in site.demands:
        own = [job for job in log if demand.source in (None, job.partition)]
        if len(own) < count:
            raise Failure(f"{path} has only {len(own)} usable jobs")
        drawn, flaws = draw_jobs(own, max(1, round(count * demand.share)), demand, seconds / 2, chance)
        if flaws:
            say(f"{name}: the best stretch for {demand.homes[0].name} has {', '.join(flaws)}")
        jobs += drawn
    return Stretch(name, site, path, sorted(jobs, key=lambda job: job.submit))
