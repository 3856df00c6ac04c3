"""How often each signature may be used, going by runs of stock Slurm.

stock.json has what those runs showed. A signature that they never showed
excuses nothing.
"""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from evidence import Evidence
from records import REQUEUED, Outage

TABLE = Path(__file__).with_name("stock.json")
# An outage hits more jobs on a busy cluster, so it counts by the submissions,
# starts and ends in this time before it.
BUSY_SECONDS = 10
# The cap is this many times what stock's rate would give, and a margin for the
# one outage that comes at the worst moment.
FACTOR = 3
MARGINS = {"crashes": 200, "stops": 200, "reconfigures": 50, "starts": 3, "requeues": 10,
           "rounds": 40}


class Rate(NamedTuple):
    seen: int
    per: int


def exposure(evidence: Evidence) -> dict[str, int]:
    """The sizes of a run, by the names that signatures give."""
    tasks = evidence.tasks.values()
    ends = [end for task in tasks for end in task.ends]
    changes = Counter(int(task.job.ended) for task in tasks)
    changes.update(at for end in ends for at in (end.start, end.end))

    def busy(outages: list[Outage]) -> int:
        return sum(changes[int(one.began) - ago] for one in outages for ago in range(BUSY_SECONDS))

    return {"crashes": busy(evidence.crashes),
            "stops": busy([one for one in evidence.outages if one.kind != "reconfigure"]),
            "reconfigures": busy([one for one in evidence.outages if one.kind == "reconfigure"]),
            "starts": sum(len(task.allocations) for task in tasks),
            "requeues": sum(end.state in REQUEUED for end in ends),
            "rounds": len(evidence.lines("counters"))}


def read_table(path: Path) -> dict[str, Rate]:
    return {name: Rate(**rate) for name, rate in json.loads(path.read_text())["signatures"].items()}


def cap(rate: Rate | None, per: str, sizes: dict[str, int]) -> int:
    if not rate or not rate.seen:
        return 0
    return FACTOR * rate.seen * sizes[per] // rate.per + MARGINS[per]
