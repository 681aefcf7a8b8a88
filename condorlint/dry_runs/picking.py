"""The jobs of a queue that `--job` picks."""

from __future__ import annotations

from collections.abc import Iterable

from condorlint.source.errors import InputError


class JobPicker:
    """Picks jobs by their id or their cluster's. With no ids, it picks every job."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._wanted = set(ids)
        self._missing = set(self._wanted)

    def picks(self, job_id: str) -> bool:
        names = self._wanted.intersection((job_id, job_id.partition(".")[0]))
        self._missing -= names
        return bool(names) or not self._wanted

    def require_all_found(self, path: str | None) -> None:
        """Raise if the file at `path`, now read to its end, lacks a job that was asked for."""
        if self._missing:
            raise InputError(f"holds no job {', '.join(sorted(self._missing))}", path)
