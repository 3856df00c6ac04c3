"""A cluster's jobs as rows of sacct, whether or not it has slurmdbd."""

from collections.abc import Iterable

from real_waits.sites import Request
from sandbox import Sandbox

Row = dict[str, str]

# sacct's columns, with the field of squeue that comes nearest to each.
COLUMNS = {"JobID": "JobID", "JobIDRaw": "JobID", "Partition": "Partition", "User": "UserName",
           "Group": "GroupName", "Account": "Account", "QOS": "QOS", "Submit": "SubmitTime",
           "Eligible": "EligibleTime", "Start": "StartTime", "End": "EndTime",
           "Elapsed": "TimeUsed", "Timelimit": "TimeLimit", "NCPUS": "NumCPUs",
           "AllocTRES": "tres-alloc", "ReqTRES": "tres-alloc", "Constraints": "Feature",
           "State": "State", "NodeList": "NodeList", "JobName": "Name"}


def parse(listing: str) -> list[Row]:
    return [dict(zip(COLUMNS, line.replace("(null)", "").split("|")))
            for line in listing.splitlines()]


def table(rows: Iterable[Row]) -> str:
    return "".join("|".join(line) + "\n" for line in (COLUMNS, *(row.values() for row in rows)))


def queued_jobs(cluster: Sandbox) -> dict[str, Row]:
    """All that slurmctld has, by id. A requeued job shows only its last run."""
    fields = ",".join(f"{field}:|" for field in COLUMNS.values())
    return {row["JobID"]: row for row in parse(cluster.run("squeue", "-ahtall", f"-O{fields}"))}


def accounted_runs(cluster: Sandbox) -> dict[str, list[Row]]:
    """The runs of each job, by id and in order. The cluster's clock is ahead of sacct's."""
    rows = parse(cluster.run("sacct", "-aXPDn", "-Snow-1days", "-Enow+365days",
                             f"-o{','.join(COLUMNS)}"))
    runs: dict[str, list[Row]] = {}
    for row in sorted((row for row in rows if row["Start"].isdigit()),
                      key=lambda row: int(row["Start"])):
        runs.setdefault(row["JobID"], []).append(row)
    return runs


def duration(seconds: int) -> str:
    days = f"{seconds // 86400}-" if seconds >= 86400 else ""
    return f"{days}{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def elapsed(row: Row) -> int:
    return int(row["End"]) - int(row["Start"])


def ended(row: Row, seconds: int) -> Row:
    """A running job as it will be listed once it has run for so long."""
    return row | {"End": str(int(row["Start"]) + seconds), "Elapsed": duration(seconds),
                  "State": "COMPLETED"}


def tres_text(tres: dict[str, str]) -> str:
    return ",".join(f"{name}={count}" for name, count in sorted(tres.items()))


def as_accounted(row: Row, request: Request, limit: int) -> Row:
    """Completes a row of squeue, which lacks ReqTRES and, without slurmdbd, the GPUs."""
    tres = dict(part.split("=") for part in row["AllocTRES"].split(","))
    if request.gpus:
        tres["gres/gpu"] = str(request.gpus)
    # Without threads or billing weights, a job gets what it asks for.
    return row | {"AllocTRES": tres_text(tres),
                  "ReqTRES": tres_text(tres | {"node": str(request.nodes or 1)}),
                  "Elapsed": duration(elapsed(row)), "Timelimit": duration(limit)}
