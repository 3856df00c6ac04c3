"""What "record" leaves in OUT/KIND-SEED, for "compare" and for whoever looks closer.

  slurm.conf         the spillway cluster's, without the sandbox's paths
  accounts.psv       its associations and QOSs, if it has slurmdbd
  history.psv        the jobs of the none run, as "sacct -aXP" lists them
  first-submits.psv  the same, but a requeued job keeps its first submission
  POLICY.psv         the jobs of each policy, with every run of each, as with -D
  POLICY.log         slurmctld's log
  POLICY.json        a Result; it is written last

Times are in seconds of the fast clock, and points in time count from 1970.
"""

from pathlib import Path
from typing import TypedDict

POLICIES = ("none", "multi", "spillway")
RECALL_POLICIES = ("none", "scavenger", "spillway")
CONF, ACCOUNTS = "slurm.conf", "accounts.psv"
HISTORY, FIRST_SUBMITS = "history.psv", "first-submits.psv"


class Outcome(TypedDict):
    """One job. The start, the end and the partition are those of its last run."""
    user: str
    home: str
    cpus: int
    run: int  # as intended
    submit: int
    start: int
    end: int
    partition: str
    restarts: int
    lost_work: int  # the CPU seconds of its earlier runs
    wait: int


class Overheads(TypedDict):
    submit_error: float  # the mean distance from the intended time
    overrun: float  # the mean of what a job ran longer than it slept
    backfill_cycle: float  # the mean length of one
    faults: int  # jobs that failed or timed out


class Result(TypedDict):
    log: str
    overheads: Overheads
    jobs: list[Outcome]


def result_file(folder: Path, policy: str) -> Path:
    return folder / f"{policy}.json"


def policies_of(folder: Path) -> tuple[str, ...]:
    return RECALL_POLICIES if folder.name.startswith("recall-") else POLICIES


def is_complete(folder: Path) -> bool:
    return all(result_file(folder, policy).exists() for policy in policies_of(folder))
