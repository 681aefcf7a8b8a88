"""`migrate` as JSON."""

from __future__ import annotations

from condorlint.migrate.comparison import MigrationDifference
from condorlint.migrate.running import Migration
from condorlint.report.certainty import top_certainty_json
from condorlint.report.dry_run_json import ads_json
from condorlint.report.fixes.patches import file_patches
from condorlint.report.formats import Display
from condorlint.report.json_output import place, write_report


def write(result: Migration, display: Display) -> None:
    write_report(
        {
            **top_certainty_json(result.certainty),
            "htcondor_version": str(result.old_version),
            "to_version": str(result.new_version),
            "rewritten": {each.file.path: each.text for each in result.changes},
            "patch": "".join(file_patches(result.changes, result.disk)),
            "written": result.is_written,
            "routes": result.routes,
            "job_transforms": result.job_transforms,
            "compared": result.coverage and result.coverage._asdict(),
            "differences": list(map(_difference, result.differences)),
            "by_hand": [
                {"kind": each.kind.value, "message": each.message, **place(each.span)}
                for each in result.by_hand
            ],
            **(ads_json(result.ads) if result.ads else {}),
        }
    )


def _difference(difference: MigrationDifference) -> dict[str, object]:
    route, subject, old, new, example, jobs, _ = difference
    return {"route": route, "subject": subject, "old": old, "new": new, "example": example, "jobs": jobs}
