"""Whether the stand-ins of tests are called. One that tests share needs a call in only one of them."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.model.stand_ins import AnyStandIn, stand_in_faults, texts_of_files
from condorlint.policy_tests.cases import Case
from condorlint.project.site import Site
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile
from condorlint.source.traced import Traced


class StandInAudit:
    def __init__(self) -> None:
        self._faults: dict[AnyStandIn, InputError] = {}
        self._called: set[AnyStandIn] = set()

    def add(self, case: Case, site: Site) -> None:
        """Raise `InputError` if a stand-in of the test's own is at fault, and keep the others' faults."""
        faults = stand_in_faults([site], _inputs(case, site))
        self._called.update(each for each in site.request.stand_ins.each if each not in faults)
        for stand_in, fault in faults.items():
            if stand_in in case.own_stand_ins.each:
                raise fault
            self._faults.setdefault(stand_in, fault)

    @property
    def faults(self) -> list[InputError]:
        return [fault for stand_in, fault in self._faults.items() if stand_in not in self._called]


def _inputs(case: Case, site: Site) -> Iterator[Traced]:
    for source in filter(None, (case.jobs, case.slots)):
        if source.text is None:
            yield from texts_of_files(site.request, source.path)
        else:
            yield Traced.of_file(SourceFile(source.path, source.text, editable=False))
