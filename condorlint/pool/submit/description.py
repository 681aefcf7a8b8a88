"""The variables of a submit file. Commands, `+Attr` lines and the user's own macros are all of one kind."""

from __future__ import annotations

import time
from typing import NamedTuple

from condorlint.catalog.submit_commands import submit_commands
from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.config.expander import Expander
from condorlint.config.rope import Rope
from condorlint.config.self_references import resolve_self_references
from condorlint.config.sources import Sources
from condorlint.pool.submit.changes import SubmitSetting
from condorlint.source.errors import LimitError
from condorlint.source.files import Span
from condorlint.source.limits import MAX_EXPANDED_CHARS, MIB
from condorlint.source.traced import Traced

CUSTOM_PREFIX = "MY."  # `+Attr` is another spelling of `MY.Attr`
_HOST_FACTS = ("ARCH", "OPSYS", "OPSYSANDVER", "OPSYSMAJORVER", "OPSYSVER", "SPOOL")
_BUILT_IN = {
    "CLUSTER": "1",
    "CLUSTERID": "1",
    "PROCESS": "0",
    "PROCID": "0",
    "ROW": "0",
    "ITEMINDEX": "0",
    "STEP": "0",
    "NODE": "",
    "ISLINUX": "1",
    "ISWINDOWS": "0",
    "REQUEST_CPUS": "$(RequestCpus)",
    "REQUEST_MEMORY": "$(RequestMemory)",
}


class SubmitVariable(NamedTuple):
    name: str
    value: Rope
    span: Span


class SubmitDescription:
    """The variables as they stand at one point of the file. It remembers which of them were read."""

    def __init__(self, config: Config, sources: Sources, path: str = "", now: int = 0) -> None:
        self.config = config
        self.sources = sources
        self.version = config.version
        self.path = path
        self.variables: dict[str, SubmitVariable] = {}  # by upper-case name
        self.used: set[str] = set()
        self._built_in = {**_BUILT_IN, "SUBMIT_FILE": path, "SUBMIT_TIME": str(now)}
        year, month, day = time.gmtime(min(max(now, 0), 2**35))[:3]
        self._built_in.update(YEAR=str(year), MONTH=f"{month:02}", DAY=f"{day:02}")
        if behaves(self.version, "submit-job-id-macro"):
            self._built_in["JOBID"] = "$(ClusterId).$(ProcId)"
        if behaves(self.version, "submit-names-its-version"):
            self._built_in["JOBLISTID"] = "$(ClusterId)"
        if behaves(self.version, "submit-task-id-macro"):
            self._built_in["TASKID"] = "0"
        self._items: dict[str, Traced] = {}
        self.expander = self._new_expander()

    def assign(self, name: str, value: Traced, span: Span) -> None:
        resolved = resolve_self_references(value, {name.upper()}, self._earlier, self.expander)
        if resolved.size > MAX_EXPANDED_CHARS:
            raise LimitError(
                f"this value grows past the limit of {MAX_EXPANDED_CHARS // MIB} MiB", span.path, span.line
            )
        self.variables[name.upper()] = SubmitVariable(name, resolved, span)
        self._items = {}
        self.expander = self._new_expander()

    def move_to(self, cluster: int, process: int, row: int, step: int, items: dict[str, Traced]) -> None:
        """Set what differs for each job. `items` are the variables of its `queue`, by upper-case name."""
        numbers = {"CLUSTER": cluster, "CLUSTERID": cluster, "PROCESS": process, "PROCID": process}
        numbers.update(ROW=row, ITEMINDEX=row, STEP=step)
        self._built_in.update((name, str(number)) for name, number in numbers.items())
        self._items = items
        self.expander = self._new_expander()

    def mark_nodes(self, placeholder: str) -> None:
        """Set `$(Node)` to the text in whose place each node of a parallel job gets its number."""
        if self._built_in["NODE"] != placeholder:
            self._built_in["NODE"] = placeholder
            self.expander = self._new_expander()

    def expand(self, text: Traced) -> Traced:
        """Expand the macros in `text`. Raises `InputError` where condor_submit would hang or abort."""
        expansion = self.expander.expand(text)
        if expansion.problems:
            raise next(iter(expansion.problems)).as_error()
        return expansion.value

    def command(self, name: str) -> SubmitSetting | None:
        """Return the setting of a submit command under any of its names.

        Return None if it is empty, or if this version lacks the command.
        """
        known = submit_commands(self.version).get(name)
        if known is None:
            return None
        others = () if known.reading is None else known.other_names
        defined = (each for each in (name, *others) if self._assigned(each) is not None)
        written = next(defined, None)
        return None if written is None else self.setting(written)

    def setting(self, name: str) -> SubmitSetting | None:
        """Return any variable with its value expanded; None if it is not set, or expands to nothing."""
        raw = self._assigned(name)
        value = None if raw is None else self.expand(raw)
        variable = self.variables.get(name.upper())
        return SubmitSetting(name, value, line=None if variable is None else variable.span) if value else None

    def as_written(self, name: str) -> Traced | None:
        """Return a variable's value with its macros unexpanded."""
        return self._assigned(name)

    def named(self, prefix: str) -> list[SubmitVariable]:
        """The variables whose names start with `prefix`, in condor_submit's order."""
        found = (each for key, each in self.variables.items() if key.startswith(prefix.upper()))
        return sorted(found, key=lambda variable: variable.name.lower())

    def _new_expander(self) -> Expander:
        return Expander(self._lookup, self.version)

    def _earlier(self, name: str) -> Rope | None:
        variable = self.variables.get(name.upper())
        return None if variable is None else variable.value

    def _assigned(self, name: str) -> Traced | None:
        for key in (f"SUBMIT.{name.upper()}", name.upper()):
            if key in self._items:
                self.used.add(key)
                return self._items[key]
            if key in self.variables:
                self.used.add(key)
                return self.variables[key].value.flat()
        return None

    def _lookup(self, name: str) -> Traced | None:
        found = self._assigned(name)
        if found is not None:
            return found
        key = name.upper()
        if key in self._built_in:
            return Traced(self._built_in[key])
        return self.config.value(key) if key in _HOST_FACTS else None
