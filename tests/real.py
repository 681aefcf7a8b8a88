"""Real HTCondor programs, for the tests that compare with them when they are installed."""

import os
from pathlib import Path

import pytest


def real_program(name, version="25.7.2"):
    """The path of `$CONDORLINT_HTCONDOR/<version>/bin/<name>`; skips the test without it."""
    folder = os.environ.get("CONDORLINT_HTCONDOR")
    if not folder or not Path(folder, version, "bin", name).exists():
        pytest.skip(f"needs {name} {version} under $CONDORLINT_HTCONDOR")
    return str(Path(folder, version, "bin", name))
