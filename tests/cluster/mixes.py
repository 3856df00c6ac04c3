"""The random mixes of plan-trials, and which guests plainly fit into one."""

import random
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

FEATURE = "fast"
# What counts as plenty, in seconds. It covers KillWait and an Epilog too.
SPARE = 180
YEAR = 365 * 86400


class Node(NamedTuple):
    name: str
    cpus: int
    memory: int
    gpus: int = 0
    featured: bool = False

    def conf(self) -> str:
        return (f"NodeName={self.name} CPUs={self.cpus} RealMemory={self.memory}"
                + f" Gres=gpu:{self.gpus}" * bool(self.gpus)
                + f" Features={FEATURE}" * self.featured)


# Each trial's receiver has some of these.
POOL = [Node("b1", 4, 8000), Node("b2", 4, 8000), Node("b3", 4, 8000),
        Node("b4", 8, 16000), Node("b5", 8, 16000), Node("b6", 8, 32000),
        Node("b7", 8, 16000, featured=True), Node("b8", 8, 16000, 2),
        Node("b9", 8, 32000, 4, featured=True)]
# Home could run every candidate, and has nodes of each width.
HOME = [Node("a1", 8, 32000, 4, True), Node("a2", 8, 32000, 4, True), Node("a3", 4, 8000)]


class Job(NamedTuple):
    """cpus and gpus are per node, memory is per CPU. 0 minutes is no limit."""
    name: str
    minutes: int
    cpus: int
    memory: int
    gpus: int = 0
    featured: bool = False
    nodes: int = 1
    exclusive: bool = False
    loose: bool = False  # Slurm may spread its CPUs over any number of nodes
    tasks: int = 1
    on: str = ""

    def options(self) -> list[str]:
        words = [f"-J{self.name}", f"-t{self.minutes}"]
        if self.loose:
            words += [f"-n{self.cpus}", f"--mem-per-cpu={self.memory}"]
        else:
            words += [f"-N{self.nodes}", f"--ntasks-per-node={self.cpus}",
                      f"--mem={self.cpus * self.memory}"]
        extras = {f"--gres=gpu:{self.gpus}": self.gpus, f"-C{FEATURE}": self.featured,
                  "--exclusive": self.exclusive, f"-a1-{self.tasks}": self.tasks > 1,
                  f"-w{self.on}": self.on}
        return words + [word for word, wanted in extras.items() if wanted]

    def fits(self, node: Node) -> bool:
        return (self.cpus <= node.cpus and self.cpus * self.memory <= node.memory
                and self.gpus <= node.gpus and self.featured <= node.featured)

    def could_use(self, node: Node) -> bool:
        return (self._replace(cpus=1) if self.loose else self).fits(node)


class Reservation(NamedTuple):
    node: str
    after: int
    minutes: int


class Mix(NamedTuple):
    nodes: list[Node]
    reservation: Reservation | None
    running: list[Job]
    waiters: list[Job]
    candidates: list[Job]
    early: bool  # the candidates come before backfill has planned the waiters


def draw_running(dice: random.Random, nodes: list[Node], least: int) -> list[Job]:
    jobs: list[Job] = []
    for node in nodes:
        room = node
        for _ in range(max(least, dice.choice([0, 1, 1, 1, 1, 2, 2]))):
            if not room.cpus:
                break
            minutes = dice.choices([dice.randint(8, 60), dice.randint(60, 240), 0], [14, 5, 1])[0]
            cpus = min(room.cpus, dice.choice([1, 2, 2, 4, 4, node.cpus]))
            memory = min(room.memory // cpus, dice.choice([100, 1000, 2000, 3000]))
            job = Job(f"r{len(jobs) + 1}", minutes, cpus, memory, dice.randint(0, room.gpus),
                      on=node.name)
            if memory:
                jobs.append(job)
                room = room._replace(cpus=room.cpus - cpus, gpus=room.gpus - job.gpus,
                                     memory=room.memory - cpus * memory)
    return jobs


def draw_waiter(dice: random.Random, name: str, nodes: list[Node], choosy: bool) -> Job:
    """A choosy one needs a GPU or the feature, so that some nodes suit no waiter."""
    model = dice.choice([node for node in nodes if not choosy or node.gpus or node.featured])
    cpus = dice.choice([2, 4, model.cpus, model.cpus])
    gpus = dice.randint(choosy, model.gpus) if model.gpus else 0
    job = Job(name,
              minutes=dice.choices([dice.randint(5, 40), dice.randint(40, 180), 0], [12, 7, 1])[0],
              cpus=cpus,
              memory=dice.choice([100, 1000, model.memory // model.cpus, model.memory // cpus]),
              gpus=gpus,
              featured=model.featured and (choosy and not gpus or dice.random() < 0.4),
              exclusive=dice.random() < 0.2,
              tasks=dice.choice([1, 1, 1, 1, 1, 2, 4]))
    if not gpus and dice.random() < 0.15:
        return job._replace(loose=True, memory=min(job.memory, 2000))
    return job._replace(nodes=min(dice.choice([1, 1, 1, 2, 2, 3]), sum(map(job.fits, nodes))))


def draw_candidate(dice: random.Random, name: str, nodes: list[Node]) -> Job:
    model = dice.choice(nodes)
    minutes = [dice.randint(2, 8), dice.randint(8, 60), dice.randint(300, 900), 0]
    job = Job(name,
              minutes=dice.choices(minutes, [7, 6, 6, 1])[0],
              cpus=dice.choice([1, 1, 1, 2, 2, 4]),
              memory=dice.choice([100, 100, 1000, 2000, 4000]),
              gpus=dice.randint(0, min(model.gpus, 2)),
              featured=model.featured and dice.random() < 0.3,
              exclusive=dice.random() < 0.08)
    if not job.gpus and dice.random() < 0.25:
        return job._replace(loose=True)
    return job._replace(nodes=2 if dice.random() < 0.12 else 1)


def draw(seed: int) -> Mix:
    dice = random.Random(seed)
    nodes = sorted(dice.sample(POOL, dice.randint(3, 5)))
    choosy = dice.random() < 0.25 and any(node.gpus or node.featured for node in nodes)
    waiters = [draw_waiter(dice, f"w{i + 1}", nodes, choosy)
               for i in range(dice.choice([0, 1, 1, 2, 2, 3, 3, 4, 5]))]
    candidates = [draw_candidate(dice, f"g{i + 1}", nodes) for i in range(dice.randint(3, 5))]
    spare = dice.choice(nodes)
    others = [node for node in nodes if node != spare]
    kind = dice.random()
    if kind < 0.15:
        # Chance seldom brings this: the one idle node has room for the first
        # waiter, but is reserved before that would end.
        soon = Reservation(spare.name, dice.randint(10, 30), dice.randint(120, 240))
        first = Job("w0", dice.randint(40, 90), spare.cpus, 100)
        return Mix(nodes, soon, draw_running(dice, others, 1), [first, *waiters[:1]], candidates,
                   early=dice.random() < 0.8)
    early = dice.random() < 0.3
    if kind < 0.45:
        after = dice.choice([0, dice.randint(10, 30), dice.randint(10, 90)])
        reservation = Reservation(spare.name, after, dice.randint(30, 240))
        return Mix(nodes, reservation, draw_running(dice, others, 0), waiters, candidates, early)
    return Mix(nodes, None, draw_running(dice, nodes, dice.randint(0, 1)), waiters, candidates,
               early)


class Scene(NamedTuple):
    """The receiver at one moment. Times are in seconds from then."""
    rooms: dict[Node, Node]  # what is free of each node
    ends: Sequence[float]  # of the running jobs
    waiters: Sequence[tuple[Job, float]]  # with when each may need a node
    reserved: dict[str, float]  # from when


def leaves_gpus_their_share(job: Job, node: Node, room: Node) -> bool:
    share = (room.gpus - job.gpus) / node.gpus if node.gpus else 0
    return (room.cpus - job.cpus >= share * node.cpus
            and room.memory - job.cpus * job.memory >= share * node.memory)


def plain_case(job: Job, scene: Scene, linear: bool) -> str:
    """Why nothing speaks against the job as a guest, or "" if that is not plain.

    linear is for bf_window_linear=1.
    """
    # What an exclusive job gets depends on the node.
    if job.exclusive:
        return ""
    end = job.minutes * 60 or YEAR
    nodes = [node for node, room in scene.rooms.items()
             if job.fits(room) and leaves_gpus_their_share(job, node, room)
             and (node.name not in scene.reserved or end + SPARE < scene.reserved[node.name])]
    if len(nodes) < job.nodes:
        return ""
    if not scene.waiters:
        return "no_waiter"

    # Slurm lumps job ends together as it plans, even those on nodes that the
    # waiter cannot use. A default window is at most twice as long as the ends
    # in it lie apart.
    if linear:
        alone = all(abs(end - other) > SPARE for other in scene.ends)
    else:
        alone = end > 2 * max(scene.ends, default=0) + SPARE
    if not alone:
        return ""
    # A lump that closes with a job on a node that is ruled out takes in the next
    # end too, however late. A lack of GPUs rules out no node at that stage.
    lumps = (not linear and len(scene.ends) > 2
             or any(second - first <= SPARE for first, second in pairwise(sorted(scene.ends))))
    needs = [[start for waiter, start in scene.waiters
              if (waiter._replace(gpus=0) if lumps else waiter).could_use(node)]
             for node in nodes]
    if sum(not starts for starts in needs) >= job.nodes:
        return "unwanted_node"
    holes = sum(all(end + SPARE < start for start in starts) for starts in needs)
    return "hole" if linear and holes >= job.nodes else ""
