"""What `condor_config_val -dump` and `-summary` print: nearly a configuration file, but not quite."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from condorlint.catalog.daemons import SUBSYSTEMS
from condorlint.catalog.defaults import defaults
from condorlint.catalog.knobs import split_prefix
from condorlint.catalog.version import Version, nearest_known
from condorlint.config.expander import Expander
from condorlint.source.edits import Edit
from condorlint.source.files import NOWHERE, SourceFile, Span
from condorlint.source.holes import HOLE_CHARS, HoleKind, hole
from condorlint.source.traced import Traced

_HEADING = re.compile(
    r"\A\s*# (?:Configuration from (?:machine:|(?P<daemon>\w+) on )|(?P<asked>\w+) \$CondorVersion: )"
)
_TRAILER = "\n# Contributing configuration file(s):"
_VERSION = r"(?m)(?:\A\s*# \w+ \$CondorVersion:|^CONDOR_VERSION =) (\d{1,4})\.(\d{1,4})\.(\d{1,4})\b"
_NEW_STATEMENT = r"[\w.]+ *(?:=(?![=?!])|@=)|(?:use|include|if|elif|else|endif)\b"
# A knob, with the lines after it: those that its value spills into, and the remarks of -verbose.
_ENTRY = (
    rf"(?m)^(?P<name>[\w.]+) (?:@=(?P<tag>\w+)\n(?P<block>(?:(?![\w.]+ @=).*\n)*?)@(?P=tag)$|=(?P<line>.*))"
    rf"(?P<spill>(?:\n(?!{_NEW_STATEMENT}| ?#).*)*)"
    rf"(?P<remarks>(?:\n # at: .*(?:\n(?!{_NEW_STATEMENT}|#).*)*)?)"
)
_RAW = r"\n # raw:(.*(?:\n #  .*)*)"
_HAS_VARIABLES = r"(?:JOB_ROUTER_ROUTE|JOB_ROUTER_TRANSFORM|JOB_TRANSFORM|SUBMIT_TEMPLATE)_(?!NAMES$)"
_OF_THE_PROCESS = r"P?PID|ANCESTOR_\d+"  # The master puts the last in the environment.
_LEAST_EVIDENCE = 3  # knobs whose defaults have macros
_WHOLE = 0.9  # of the defaults; builds differ a little


class Dump:
    """One dump. Names are in upper case."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        heading = _HEADING.match(file.text)
        # Without its heading, the dump has been made into a file that any version may read.
        numbers = heading and re.search(_VERSION, file.text)
        self.stated_version = Version(*map(int, numbers.groups())) if numbers else None
        asked = ((heading and (heading["daemon"] or heading["asked"])) or "").upper()
        self._is_summary = bool(heading and heading["asked"])
        self._asked = asked if asked in SUBSYSTEMS else "TOOL"

    @property
    def subsystem(self) -> str:
        """The daemon whose view it gives, or TOOL."""
        return self._values.get("SUBSYSTEM", self._asked).upper()

    @cached_property
    def _entries(self) -> list[re.Match[str]]:
        return list(re.finditer(_ENTRY, self.file.text))

    @cached_property
    def _values(self) -> dict[str, str]:
        return {each["name"].upper(): _value_of(each) for each in self._entries}

    @cached_property
    def _defaults(self) -> dict[str, str]:
        """Those of the version that made the dump; none if that is not known."""
        version = self.stated_version
        return dict(defaults(version)) if version and nearest_known(version) == version else {}

    @cached_property
    def is_expanded(self) -> bool:
        """Whether it was made with `-expand`."""
        if "\n # raw:" in self.file.text:
            return True
        known = defaults(nearest_known(self.stated_version))
        probes = [text for name, text in self._values.items() if "$(" in known.get(name, "")]
        if self._is_summary or len(probes) < _LEAST_EVIDENCE or any("$(" in text for text in probes):
            return False
        # What is left of `$(DOLLAR)(x)` looks like a macro too, but hardly names a knob.
        used = (name.upper() for name in re.findall(r"(?<!\$)\$\(([\w.]+)", self.file.text))
        return not any(name in self._values or name.startswith("MY.") for name in used)

    @cached_property
    def is_whole(self) -> bool:
        """Whether it is known to list every knob. A summary could have been cut unnoticed."""
        return len(self._defaults.keys() & self._values.keys()) > _WHOLE * len(self._defaults)

    @cached_property
    def lost_scripts(self) -> list[str]:
        """The routes, transforms and submit templates whose variables `-expand` has replaced by nothing."""
        if not self.is_expanded:
            return []
        scripts = (each for each in self._entries if _value_of(each) and not re.search(_RAW, each["remarks"]))
        return [
            each["name"]
            for each in scripts
            if re.match(_HAS_VARIABLES, split_prefix(each["name"].upper())[1])
        ]

    def joins(self) -> list[Edit]:
        """Return edits that join the lines into which an expanded value spills to the line before."""
        found = []
        for entry in self._entries:
            for part in ("spill", "remarks") if self.is_expanded else ("remarks",):
                for line_end in re.finditer(r"\n(?! #)(?=[ \t]*\S)", entry[part]):
                    start = entry.start(part) + line_end.start()
                    found.append(Edit(Span(self.file, start, start + 1), " "))
        return found

    @cached_property
    def built_in(self) -> frozenset[str]:
        """The knobs that it lists only as defaults, or as facts about the process that printed them."""
        counts = Counter(each["name"].upper() for each in self._entries)
        of_reader = {f"IS{name}" for name in SUBSYSTEMS} & self._defaults.keys()
        is_default = (each["name"].upper() for each in self._entries if self._is_default(each))
        of_process = (name for name in counts if re.fullmatch(_OF_THE_PROCESS, name))
        return frozenset({*(name for name in is_default if counts[name] == 1), *of_reader, *of_process})

    def _is_default(self, entry: re.Match[str]) -> bool:
        default = self._defaults.get(entry["name"].upper())
        if default is None or (entry["remarks"] and not entry["remarks"].startswith("\n # at: <Default>")):
            return False
        if self.is_expanded and "$" in default:
            default = self._expander.expand(Traced.at(NOWHERE, default)).value.text
        # A hole, as for a random number, stands for one word, perhaps with a minus sign.
        known = re.split(f"[{HOLE_CHARS}]+", " ".join(default.split()))
        value = " ".join(_value_of(entry).split())
        return known == [value] or (
            len(known) > 1 and bool(re.fullmatch(r"-?\w*".join(map(re.escape, known)), value))
        )

    @cached_property
    def _expander(self) -> Expander:
        def lookup(name: str) -> Traced | None:
            text = self._values.get(name.upper())
            return None if text is None else Traced.at(NOWHERE, text)

        return Expander(lookup, nearest_known(self.stated_version))

    def unexpanded(self, name: str, value: Traced) -> Traced:
        """Return what to assign for a value, so that `-expand` neither spoils it nor is done twice."""
        if not self.is_expanded:
            return value
        raw = self._raw.get(name.upper())
        if raw is not None:
            return value if raw.split() == value.text.split() else Traced.at(value.span(), raw)
        if name in self.lost_scripts:
            lost = hole(f"the variables that -expand took out of {name}", HoleKind.LOST_TO_EXPAND)
            return Traced.at(value.span(), lost)
        escaped = re.sub(r"(?<!\$)\$(?=\w*\()", "$(DOLLAR)", value.text)
        return value if escaped == value.text else Traced.at(value.span(), escaped)

    @cached_property
    def _raw(self) -> dict[str, str]:
        """The unexpanded values that `-verbose` adds."""
        found = ((each["name"].upper(), re.search(_RAW, each["remarks"])) for each in self._entries)
        return {name: re.sub(r"\n # *", "\n", raw[1]).strip() for name, raw in found if raw}


def _value_of(entry: re.Match[str]) -> str:
    return f"{entry['block'] or entry['line'] or ''}{entry['spill']}".strip()


def dump_in(file: SourceFile) -> Dump | None:
    """Return the dump that a file holds, if it is one. A template can be made from a dump."""
    return Dump(file) if _HEADING.match(file.text) or _TRAILER in file.text else None
