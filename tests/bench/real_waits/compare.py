"""The command "compare": the recorded waits beside those of "spillway replay"."""

import argparse
import json
import math
import subprocess
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean, mean
from typing import NamedTuple

from real_waits.recording import (ACCOUNTS, CONF, POLICIES, RECALL_POLICIES, Outcome, Result,
                                  is_complete, policies_of, result_file)
from real_waits.sites import HOUR
from sandbox import BUILD, Failure, percentile, say

Figures = dict[str, float]
ByPolicy = dict[str, Figures]

FIGURES = ("wait_mean", "wait_p95", "wait_max", "moved_share", "recalls", "lost_work")


class Comparison(NamedTuple):
    name: str
    results: dict[str, Result]
    real: ByPolicy
    replay: ByPolicy  # empty if it is left out

    def kind(self) -> str:
        return self.name.rpartition("-")[0]


def real_figures(jobs: list[Outcome]) -> Figures:
    waits = [job["wait"] for job in jobs]
    return {"wait_mean": mean(waits), "wait_p95": percentile(waits, 0.95), "wait_max": max(waits),
            "moved_share": mean(job["partition"] != job["home"] for job in jobs),
            "restarts": sum(job["restarts"] for job in jobs),
            "lost_work": sum(job.get("lost_work", 0) for job in jobs)}


def replayed_figures(folder: Path, history: str) -> ByPolicy:
    accounts = ["--accounts", ACCOUNTS] * (folder / ACCOUNTS).exists()
    done = subprocess.run([BUILD / "spillway", "replay", history, "--conf", CONF, *accounts, "--json",
                           "--policy", ",".join(policies_of(folder))],
                          cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise Failure(f"{folder}: {done.stderr.strip()}")
    return {figures["policy"]: {key: figures[key] for key in FIGURES}
            for figures in json.loads(done.stdout)["policies"]}


def compare_stretch(folder: Path, options: argparse.Namespace) -> Comparison:
    results: dict[str, Result] = {policy: json.loads(result_file(folder, policy).read_text())
                                  for policy in policies_of(folder)}
    return Comparison(folder.name, results,
                      {policy: real_figures(result["jobs"]) for policy, result in results.items()},
                      {} if options.real_only else replayed_figures(folder, options.history))


def ratio(wait: float, other: float) -> float:
    """Slurm counts whole seconds, and a geometric mean cannot take 0."""
    return max(1, wait) / max(1, other)


def over_multi(figures: ByPolicy, key: str = "wait_mean") -> float:
    return ratio(figures["spillway"][key], figures["multi"][key])


def replay_over_real(stretch: Comparison, policy: str) -> float:
    return ratio(stretch.replay[policy]["wait_mean"], stretch.real[policy]["wait_mean"])


def light_waits(jobs: list[Outcome]) -> list[int]:
    """Those of the quarter of users who asked for the least CPU time."""
    use: Counter[str] = Counter()
    for job in jobs:
        use[job["user"]] += job["cpus"] * job["run"]
    light = set(sorted(use, key=use.__getitem__)[:math.ceil(len(use) / 4)])
    return [job["wait"] for job in jobs if job["user"] in light]


def summarise(stretches: list[Comparison]) -> dict[str, Figures]:
    ratios = [over_multi(stretch.real) for stretch in stretches]
    summary = {
        "real_over_multi": {
            **{key: geometric_mean(over_multi(stretch.real, key) for stretch in stretches)
               for key in ("wait_mean", "wait_p95", "wait_max")},
            "least": min(ratios), "greatest": max(ratios)},
        "light_users_wait": {
            policy: mean(wait for stretch in stretches
                         for wait in light_waits(stretch.results[policy]["jobs"]))
            for policy in POLICIES}}
    if stretches[0].replay:
        summary["replay_over_multi"] = {
            "wait_mean": geometric_mean(over_multi(stretch.replay) for stretch in stretches)}
        summary["replay_over_real"] = {
            policy: geometric_mean(replay_over_real(stretch, policy) for stretch in stretches)
            for policy in POLICIES}
    return summary


def stretch_row(stretch: Comparison, policy: str) -> dict[str, str]:
    def ratio_of(figures: ByPolicy) -> str:
        return f"{over_multi(figures):.2f}" if policy == "spillway" else ""

    real, overheads = stretch.real[policy], stretch.results[policy]["overheads"]
    row = {"stretch": stretch.name, "policy": policy, "real wait": f"{real['wait_mean']:.0f}",
           "over multi": ratio_of(stretch.real), "moved": f"{real['moved_share']:.0%}"}
    if stretch.replay:
        row |= {"replayed": f"{stretch.replay[policy]['wait_mean']:.0f}",
                "its over multi": ratio_of(stretch.replay),
                "its moved": f"{stretch.replay[policy]['moved_share']:.0%}",
                "over real": f"{replay_over_real(stretch, policy):.2f}"}
    return row | {"restarts": f"{real['restarts']:.0f}",
                  "submit error": f"{overheads['submit_error']:.1f}",
                  "overrun": f"{overheads['overrun']:.1f}",
                  "backfill": f"{overheads['backfill_cycle']:.1f}", "faults": str(overheads["faults"])}


def recall_row(stretch: Comparison, policy: str) -> dict[str, str]:
    real, overheads = stretch.real[policy], stretch.results[policy]["overheads"]
    row = {"stretch": stretch.name, "policy": policy, "real wait": f"{real['wait_mean']:.0f}",
           "recalls": f"{real['restarts']:.0f}", "lost CPU hours": f"{real['lost_work'] / HOUR:.1f}"}
    if replay := stretch.replay.get(policy):
        row |= {"replayed": f"{replay['wait_mean']:.0f}", "its recalls": f"{replay['recalls']:.0f}",
                "its lost": f"{replay['lost_work'] / HOUR:.1f}"}
    return row | {"overrun": f"{overheads['overrun']:.1f}", "faults": str(overheads["faults"])}


def summary_rows(summaries: dict[str, dict[str, Figures]]) -> list[dict[str, str]]:
    lines = [
        *((f"replayed over real, {policy}", "replay_over_real", policy) for policy in POLICIES),
        ("spillway over multi, replayed", "replay_over_multi", "wait_mean"),
        ("spillway over multi, real", "real_over_multi", "wait_mean"),
        ("  its least", "real_over_multi", "least"),
        ("  its greatest", "real_over_multi", "greatest"),
        ("  of p95", "real_over_multi", "wait_p95"),
        ("  of the longest wait", "real_over_multi", "wait_max")]
    return [{"geometric means": label,
             **{kind: f"{summary[group][key]:.2f}" for kind, summary in summaries.items()}}
            for label, group, key in lines if group in summaries["all"]]


def light_user_rows(summaries: dict[str, dict[str, Figures]]) -> list[dict[str, str]]:
    return [{"real wait of the lightest quarter": policy,
             **{kind: f"{summary['light_users_wait'][policy]:.0f}"
                for kind, summary in summaries.items()}} for policy in POLICIES]


def layout(rows: list[dict[str, str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        first, *others = zip(cells, widths)
        return "  ".join([first[0].ljust(first[1]), *(cell.rjust(width) for cell, width in others)])

    widths = [max(len(heading), *(len(row[heading]) for row in rows)) for heading in rows[0]]
    return "\n".join([line(rows[0]), *(line(row.values()) for row in rows)])


def complete_folders(out: Path) -> list[Path]:
    folders = []
    for folder in sorted(path for path in out.iterdir() if path.is_dir()):
        if is_complete(folder):
            folders.append(folder)
        else:
            say(f"leaving out {folder.name}, which is not complete")
    if not folders:
        raise Failure(f"{out} has no recorded stretch")
    return folders


def summaries_of(stretches: list[Comparison]) -> dict[str, dict[str, Figures]]:
    kinds = {kind: summarise([stretch for stretch in stretches if stretch.kind() == kind])
             for kind in dict.fromkeys(stretch.kind() for stretch in stretches)}
    return {"all": summarise(stretches)} | kinds if stretches else {}


def compare(options: argparse.Namespace) -> None:
    stretches = [compare_stretch(folder, options) for folder in complete_folders(options.out)]
    with_multi = [stretch for stretch in stretches if "multi" in stretch.real]
    summaries = summaries_of(with_multi)
    if options.json:
        print(json.dumps({"summaries": summaries, "stretches": [
            {"name": stretch.name, "log": stretch.results["none"]["log"], "real": stretch.real,
             "replay": stretch.replay,
             "overheads": {policy: result["overheads"] for policy, result in stretch.results.items()}}
            for stretch in stretches]}, indent=2))
        return
    tables = [[stretch_row(stretch, policy) for stretch in with_multi for policy in POLICIES]]
    if summaries:
        tables += [summary_rows(summaries), light_user_rows(summaries)]
    tables.append([recall_row(stretch, policy) for stretch in stretches if stretch not in with_multi
                   for policy in RECALL_POLICIES])
    print(*(layout(rows) for rows in tables if rows), sep="\n\n")
