import subprocess
import sys
from pathlib import Path

import pytest

from tests.real import real_program


@pytest.mark.parametrize("version", ["25.7.2", "10.1.0"])
def test_generated_expressions_agree(version):
    folder = Path(real_program("classad_eval", version)).parent
    options = ["--bin", str(folder), "--htcondor-version", version, "--count", "500"]
    command = [sys.executable, "-m", "scripts.fuzz.expressions", *options]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
