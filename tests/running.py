"""Running the command line in-process, for tests."""

import contextlib
import io
import json
import os
import sys
import tempfile
from typing import NamedTuple
from unittest import mock

from condorlint.cli.main import main
from tests.loading import REFERENCE, write_files

MAP_MARK = "\n# condor_mapfile\n"


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def run(*args, cwd=None, stdin="", columns=80):
    """Run `condorlint ARGS`. A fault in condorlint raises, instead of becoming a message."""
    streams = [io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (stdin.encode(), b"", b"")]
    kept = {
        name: value
        for name, value in os.environ.items()
        if "CONDOR_" not in name.upper() and "COLOR" not in name
    }
    with contextlib.ExitStack() as stack:
        stack.enter_context(
            mock.patch.dict(os.environ, {**kept, "COLUMNS": str(columns), "CONDORLINT_DEBUG": "1"}, True)
        )
        stack.enter_context(mock.patch.multiple(sys, stdin=streams[0], stdout=streams[1], stderr=streams[2]))
        stack.enter_context(mock.patch("condorlint.project.installed._HOST_ROOT", "/no-host/condor_config"))
        stack.enter_context(mock.patch("condorlint.project.installed._CE_ROOT", "/no-host/ce/condor_config"))
        stack.callback(os.chdir, os.getcwd())
        os.chdir(cwd or ".")
        try:
            main([str(arg) for arg in args], prog_name="condorlint")
        except SystemExit as end:
            status = end.code
    for stream in streams[1:]:
        stream.flush()
    return Run(status, *(stream.buffer.getvalue().decode() for stream in streams[1:]))


def files_in(text, name="condor_config"):
    """What follows a line `# condor_mapfile` is that file, on the same lines. The rest is `name`."""
    before, mark, after = f"\n{text}".partition(MAP_MARK)
    if not mark:
        return {name: text}
    naming = "" if "condor_mapfile" in before else "\nCERTIFICATE_MAPFILE = condor_mapfile"
    return {name: (before + naming)[1:], "condor_mapfile": "\n" * before.count("\n") + mark[1:] + after}


def findings_in(text, *args, name="condor_config", version=REFERENCE):
    """The JSON findings of `check` on one file: a whole configuration, unless `name` makes it a fragment."""
    with tempfile.TemporaryDirectory() as folder:
        write_files(folder, files_in(text, name))
        if name.startswith("config.d/"):
            name = "condor_config"
            write_files(folder, {name: "LOCAL_CONFIG_DIR = config.d\n"})
        chosen = ["--htcondor-version", version] if version else []
        complete = ["--complete"] if name == "condor_config" else []
        result = run("check", name, "--format", "json", *chosen, *complete, *args, cwd=folder)
    assert "error" not in result.json, result.err
    return result.json["findings"]
