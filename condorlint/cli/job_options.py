"""The options that several dry-runs have, so that each is spelt, described and checked alike."""

from __future__ import annotations

from collections.abc import Sequence

import click

JOB_IDS = click.option(
    "--job", "ids", multiple=True, metavar="ID", help="Explain this job or cluster of the queue. Repeatable."
)
OWNER = click.option("--owner", metavar="NAME", help="Who submits the jobs.")


def refuse_summary_of_picked_jobs(summary: bool, ids: Sequence[str]) -> None:
    if summary and ids:
        raise click.UsageError("--job explains a job, and --summary counts them all; give one of them")


def require_output_file(target: str | None) -> None:
    if target in ("-", ""):
        raise click.UsageError("--output needs a file, since the report goes to standard output")
