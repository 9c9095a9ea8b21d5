"""What a job needs from Snakemake: the records that it reads, and a cluster's time."""

import math
from collections.abc import Iterable
from pathlib import Path

from pufbench.jobs import JOBS, Job, load_job, record_path
from pufbench.pipeline.plan import Plan

LAUNCHES_WITHIN_LIMIT = 3
"""A platform's `time_limit` is for each launch, and a simulator's runner makes fewer than this."""
SPARE_MINUTES = 15


def records(folders: Iterable[Path]) -> list[str]:
    return [str(record_path(folder)) for folder in folders]


def build_record(plan: Plan, rule: str, name: str) -> list[str]:
    return records([_job(plan, rule, name).model_dump(include={"build"})["build"]])


def minutes(plan: Plan, rule: str, name: str) -> int:
    """Enough for a hung program to meet its own limit first, and so be reported."""
    job = _job(plan, rule, name)
    limit: float = getattr(job, "platform", job).time_limit  # type: ignore[union-attr]
    return math.ceil(LAUNCHES_WITHIN_LIMIT * limit / 60) + SPARE_MINUTES


def _job(plan: Plan, rule: str, name: str) -> Job:
    folder = JOBS / rule / name
    return plan.jobs.get(folder) or load_job(folder)
