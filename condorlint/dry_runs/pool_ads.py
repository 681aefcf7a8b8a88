"""Reading files of jobs and slots. A malformed ad is reported and passed over."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.cursor import Cursor
from condorlint.classad.adfiles.reader import AdFile, records_in
from condorlint.classad.adfiles.records import AdRecord, BadAd
from condorlint.dry_runs.listener import Listener
from condorlint.pool.ad_values import string_in
from condorlint.pool.sketches import complete_sketch
from condorlint.pool.startd.advertised import advertised_slots
from condorlint.pool.startd.slots import Slot
from condorlint.project.site import Site
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError, LimitError

_SLOT_TYPES = ("machine", "slot")
_ID = ("clusterid", "procid")
_MAX_TOLD = 20
_QUIET_SLOTS = 1_000


class AdLog:
    """What was wrong with the ads that have been read so far. It is complete once the last one is read."""

    def __init__(self) -> None:
        self.filled: dict[str, None] = {}  # the attributes that were added to sketches of jobs
        self.faults: list[InputError] = []  # only the first few
        self.fault_count = 0
        self.notice = ""  # of the first ad that has one


class PoolAds:
    def __init__(self, site: Site, tell: Callable[[str], None], disk: Disk | None = None) -> None:
        """Call `tell` with each of the first few faults when it is found. `disk` replaces the site's."""
        self._site = site
        self.disk = disk or site.disk
        self._tell = tell
        self.log = AdLog()
        self.file: AdFile | None = None  # the file that is being read
        self.line = 0  # the line on which its latest ad starts

    @property
    def path(self) -> str | None:
        return None if self.file is None else self.file.path

    def jobs(self, path: str) -> Iterator[tuple[str, Ad]]:
        """Yield each job with its id. An ad pins a block of the file in memory, so keep only copies."""
        self.line = 0
        return self.jobs_among(self._records(path))

    def jobs_among(self, records: Iterable[AdRecord]) -> Iterator[tuple[str, Ad]]:
        for index, (ad, name, line, _) in enumerate(records):
            if index == 0 and _type_of(ad) in _SLOT_TYPES:
                raise InputError("holds slot ads, not jobs; give those with --slots", name, line)
            cluster, proc = ad.texts(_ID)
            if cluster is None:
                self.log.filled.update(dict.fromkeys(complete_sketch(ad, index)))
                cluster, proc = ad.texts(_ID)
            yield f"{cluster}.{proc or '?'}", ad

    def slots(self, path: str, *, reconfigure: bool = False, listener: Listener | None = None) -> list[Slot]:
        """Return the file's slots. Other kinds of ad, such as `condor_status -any` prints, are left out.

        A `listener` is shown the progress.
        """
        records, name = self._records(path), AdFile(self.disk, path, self._site.version).path
        if listener is None:
            return self.slots_among(records, name, reconfigure)
        with closing(listener.progress(records, self, quiet=_QUIET_SLOTS, noun="slot")) as watched:
            return self.slots_among(watched, name, reconfigure)

    def slots_among(self, records: Iterable[AdRecord], name: str, reconfigure: bool) -> list[Slot]:
        of_slots = (each for each in records if _may_be_a_slot(each.ad))
        slots = advertised_slots(of_slots, self._site.config_of("STARTD"), reconfigure=reconfigure)
        if not slots:
            raise InputError("holds no slot ad; `condor_status -long` prints them", name)
        return slots

    def reject(self, fault: InputError) -> None:
        """Count an ad that the answer leaves out."""
        self.log.fault_count += 1
        if self.log.fault_count <= _MAX_TOLD:
            self.log.faults.append(fault)
            self._tell(str(fault))

    def reject_job(self, job_id: str, error: LimitError, line: int) -> None:
        """Leave out a job whose expressions exceed one of condorlint's limits."""
        self.reject(InputError(f"job {job_id}: {error.cause}", self.path, line))

    def require_an_ad(self) -> None:
        """Raise if the file, now read to its end, held no ad at all, not even a malformed one."""
        if not self.line and not self.log.fault_count:
            raise InputError("holds no job ad", self.path)

    def require_a_sound_ad(self) -> None:
        """Raise if no ad that has been read so far is well formed."""
        self.require_an_ad()
        if not self.line:
            raise InputError("holds no job ad that can be read", self.path)

    def of_site(self, site: Site) -> PoolAds:
        """Return a reader for another site's files, whose faults go into the same log."""
        other = PoolAds(site, self._tell, self.disk)
        other.log = self.log
        return other

    def open(self, path: str) -> Cursor:
        self.file = AdFile(self.disk, path, self._site.version)
        return self.file.cursor()

    def _records(self, path: str) -> Iterator[AdRecord]:
        yield from self.sound(records_in(self.open(path), self._site.version))

    def sound(self, records: Iterable[AdRecord | BadAd]) -> Iterator[AdRecord]:
        """Yield the ads that are well formed, and report the others."""
        for record in records:
            if isinstance(record, BadAd):
                self.reject(record.error)
            else:
                self.line = record.line
                self.log.notice = self.log.notice or record.notice
                yield record


def _may_be_a_slot(ad: Ad) -> bool:
    kind = _type_of(ad)
    is_a_job = ad.text("ClusterId") is not None and ad.text("Cpus") is None
    return kind in _SLOT_TYPES or not (kind or is_a_job)


def _type_of(ad: Ad) -> str:
    return (string_in(ad, "MyType") or "").lower()
