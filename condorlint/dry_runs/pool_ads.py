"""Reading files of jobs and slots. A malformed ad is reported and passed over."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.reader import AdFile
from condorlint.classad.adfiles.records import AdRecord, BadAd
from condorlint.pool.sketches import complete_sketch
from condorlint.pool.startd.advertised import advertised_slots
from condorlint.pool.startd.slots import Slot, string_in
from condorlint.project.site import Site
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError

_SLOT_TYPES = ("machine", "slot")
_MAX_TOLD = 20


class PoolAds:
    def __init__(self, site: Site, tell: Callable[[str], None], disk: Disk | None = None) -> None:
        """`tell` is given the first few faults, as they are met. `disk` replaces the site's own."""
        self._site = site
        self.disk = disk or site.disk
        self._tell = tell
        self.faults: list[InputError] = []  # those that were told
        self.fault_count = 0
        self.filled: dict[str, None] = {}  # the attributes that sketches of jobs were given
        self.file: AdFile | None = None  # the one that is being read
        self.line = 0  # where its latest ad starts

    def jobs(self, path: str) -> Iterator[tuple[str, Ad]]:
        """Each with its id. An ad is cheap to read by `text`; keep only a copy of one."""
        return self.jobs_among(self._records(path))

    def jobs_among(self, records: Iterable[AdRecord]) -> Iterator[tuple[str, Ad]]:
        for index, (ad, name, line) in enumerate(records):
            if index == 0 and _type_of(ad) in _SLOT_TYPES:
                raise InputError("holds slot ads, not jobs; give those with --slots", name, line)
            cluster = ad.text("ClusterId")
            if cluster is None:
                self.filled.update(dict.fromkeys(complete_sketch(ad, index)))
                cluster = ad.text("ClusterId")
            yield f"{cluster}.{ad.text('ProcId') or '?'}", ad

    def slots(self, path: str, *, reconfigure: bool = False) -> list[Slot]:
        """Ads of other kinds, as `condor_status -any` prints them, are left out."""
        return self.slots_among(
            self._records(path), AdFile(self.disk, path, self._site.version).path, reconfigure
        )

    def slots_among(self, records: Iterable[AdRecord], name: str, reconfigure: bool) -> list[Slot]:
        of_slots = (each for each in records if _type_of(each.ad) in ("", *_SLOT_TYPES))
        slots = advertised_slots(of_slots, self._site.config_of("STARTD"), reconfigure=reconfigure)
        if not slots:
            raise InputError("holds no slot ad; `condor_status -long` prints them", name)
        return slots

    def reject(self, fault: InputError) -> None:
        """Count an ad that the answer leaves out."""
        self.fault_count += 1
        if self.fault_count <= _MAX_TOLD:
            self.faults.append(fault)
            self._tell(str(fault))

    def _records(self, path: str) -> Iterator[AdRecord]:
        self.file = AdFile(self.disk, path, self._site.version)
        for record in self.file:
            if isinstance(record, BadAd):
                self.reject(record.error)
            else:
                self.line = record.line
                yield record


def _type_of(ad: Ad) -> str:
    return (string_in(ad, "MyType") or "").lower()
