"""Scratch git repositories, for tests."""

import os
import subprocess

from tests.loading import write_files

ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PRE_COMMIT"))},
    **{
        f"GIT_{who}_{what}": text
        for who in ("AUTHOR", "COMMITTER")
        for what, text in [("NAME", "test"), ("EMAIL", "test@example.org")]
    },
    "GIT_CONFIG_GLOBAL": os.devnull,
}


def git(folder, *args, check=True, **variables):
    command = ["git", *map(str, args)]
    environment = {**ENVIRONMENT, **variables}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=check)


def stage(folder, files):
    """A file whose text is None is deleted."""
    write_files(folder, {name: text for name, text in files.items() if text is not None})
    for name in (name for name, text in files.items() if text is None):
        (folder / name).unlink()
    git(folder, "add", "-A")


def new_repository(folder, files):
    folder.mkdir(exist_ok=True)
    git(folder, "init", "-q")
    stage(folder, files)
    git(folder, "commit", "-q", "--allow-empty", "-m", "Start")
    return folder
