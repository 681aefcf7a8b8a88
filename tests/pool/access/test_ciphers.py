"""Recorded with `condor_ping` from a 25.14.1 schedd."""

import pytest

from tests.loading import write_files
from tests.running import run


@pytest.mark.parametrize(("cipher", "allowed"), [("AES", True), ("aes", False)])
def test_a_cipher_is_known_only_in_upper_case(tmp_path, cipher, allowed):
    text = f"ALLOW_READ = *\nSEC_READ_ENCRYPTION = REQUIRED\nSEC_READ_CRYPTO_METHODS = {cipher}\n"
    write_files(tmp_path, {"condor_config": text})
    options = ("-c", "condor_config", "--htcondor-version", "25.14", "--format", "json")
    report = run("explain-access", "FS:ann", *options, cwd=tmp_path).json
    assert report["levels"]["READ"]["allowed"] is allowed
