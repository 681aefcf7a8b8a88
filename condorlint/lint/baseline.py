"""The findings that a repository has accepted, so that only new ones are reported."""

from __future__ import annotations

import re
from collections.abc import Sequence

from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Diagnostic
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError
from condorlint.source.holes import reveal

FORMAT_VERSION = 1
_FORMAT_KEY = "condorlint_baseline"


def write_baseline(disk: Disk, path: str, diagnostics: Sequence[Diagnostic]) -> None:
    """Write a baseline. Only the fingerprints are read back; the other fields are for people."""
    import json

    present = disk.read(path).text.strip() if disk.is_file(path) else ""
    if present and not _is_a_baseline(present):
        raise InputError("is not a baseline, so --write-baseline leaves it alone; name another file", path)
    entries = [
        {
            "path": each.tree_path,
            "rule": each.rule,
            "message": reveal(each.finding.message),
            "fingerprint": each.fingerprint,
        }
        for each in diagnostics
    ]
    with disk.write(path) as stream:
        stream.write(
            json.dumps({_FORMAT_KEY: FORMAT_VERSION, "findings": entries}, indent=2).encode() + b"\n"
        )


def _is_a_baseline(text: str) -> bool:
    """One that starts like a baseline need not parse, so that a merge conflict in it can be cleared."""
    import json

    if re.match(rf'(<<<<<<<.*\s+)?\{{\s*"{_FORMAT_KEY}"\s*:\s*\d+\s*,', text):
        return True
    try:
        content = json.loads(text)
        return isinstance(content[_FORMAT_KEY], int) and isinstance(content["findings"], list)
    except (LookupError, TypeError, ValueError, RecursionError):
        return False


def read_baseline(disk: Disk, path: str) -> frozenset[str]:
    import json

    try:
        content = json.loads(disk.read(path).text)
        if content[_FORMAT_KEY] != FORMAT_VERSION:
            raise InputError(
                f"is a baseline of format {content[_FORMAT_KEY]}, which needs a newer condorlint", path
            )
        return frozenset(entry["fingerprint"] for entry in content["findings"])
    except json.JSONDecodeError as error:
        raise InputError(f"is not valid JSON: {error.msg}", path, error.lineno) from None
    except (LookupError, TypeError, ValueError, RecursionError):
        raise InputError("is not a baseline; --write-baseline makes one", path) from None


def without_baseline(outcome: CheckResult, accepted: frozenset[str]) -> CheckResult:
    new = [each for each in outcome.diagnostics if each.fingerprint not in accepted]
    return outcome._replace(diagnostics=new, in_baseline=len(outcome.diagnostics) - len(new))
