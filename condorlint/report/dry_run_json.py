"""The parts of JSON that the dry-runs share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from condorlint.dry_runs.basis import ConfigBasis, PoolBasis
from condorlint.dry_runs.pool_ads import AdLog
from condorlint.report.certainty import top_certainty_json
from condorlint.report.json_output import unread_sources, write_report
from condorlint.source.certainty import Certainty


def basis_json(basis: ConfigBasis) -> dict[str, Any]:
    return {
        "htcondor_version": str(basis.version),
        "files": [file.path for file in basis.files],
        "unread": unread_sources(basis.unread),
    }


def pool_basis_json(basis: PoolBasis) -> dict[str, Any]:
    return {"htcondor_version": str(basis.version), "unread": unread_sources(basis.unread)}


def write_pool_report(
    basis: PoolBasis, ads: AdLog, certainty: Certainty, answer: Mapping[str, object]
) -> None:
    write_report({**top_certainty_json(certainty), **pool_basis_json(basis), **answer, **_faults(ads)})


def ads_json(ads: AdLog) -> dict[str, Any]:
    """Say what was filled in and what was malformed. Call this after the jobs have been read."""
    return {"filled_in": list(ads.filled), **_faults(ads)}


def _faults(ads: AdLog) -> dict[str, Any]:
    return {"error": str(ads.faults[0]), "malformed_ads": ads.fault_count} if ads.faults else {}
