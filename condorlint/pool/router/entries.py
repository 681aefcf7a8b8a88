"""Routes in the old syntax: JOB_ROUTER_ENTRIES, its file and its command, over JOB_ROUTER_DEFAULTS."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from condorlint.catalog.routing import ENTRIES_SWITCH, ENTRY_DEFAULTS, ENTRY_SOURCES
from condorlint.catalog.switches import behaves
from condorlint.classad.strings import to_bytes
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.router.routes import load_route
from condorlint.pool.router.table import OmittedRoute, RouteOmission
from condorlint.source.certainty import Doubt, DoubtKind
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError, limit_at
from condorlint.source.files import Span
from condorlint.source.holes import has_hole, hole_ranges, reveal
from condorlint.source.limits import MAX_REREAD_CHARS, MIB
from condorlint.source.traced import Traced
from condorlint.transform.bracketed import Bracketed, Field, convert, read_bracketed
from condorlint.transform.parser import parse_transform
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem
from condorlint.transform.statements import HeaderLine, Keyword, Transform

_KNOB, _FILE, _COMMAND = ENTRY_SOURCES
_LABELS = {_COMMAND: "cmd", _FILE: "file", _KNOB: "entries"}  # in the order they are read
_TWO_MORE = re.compile(r"\S.", re.ASCII | re.DOTALL)  # HTCondor ignores a single last character.


class Entries:
    """All that the old knobs give. `is_complete` is false when some of it could not be read."""

    def __init__(self, config: Config) -> None:
        self.transforms: list[Transform] = []
        self.ignored: list[OmittedRoute] = []
        self.problems: list[TransformProblem] = []
        self.doubts: list[Doubt] = []
        self.are_used = False
        self.defaults: dict[str, Field] = {}
        self.ads: list[tuple[Transform, Bracketed]] = []  # the entries that are written as ads
        self._config = config
        self._reread = 0
        if reason := _why_ignored(config):
            with watching(config):  # What the router does not read casts no doubt.
                found = {knob: config.definition(knob) for knob in _LABELS if config.value(knob)}
            self.ignored = [
                OmittedRoute(knob, RouteOmission.IGNORED, reason, at.span) for knob, at in found.items() if at
            ]
            return
        values = {knob: value for knob in _LABELS if (value := config.value(knob))}
        self.are_used = bool(values)
        self.defaults = self._defaults()
        for knob, value in values.items():
            text = value if knob == _KNOB else self._read(knob, value)
            self.transforms += self.entries_in(text, knob)

    @property
    def is_complete(self) -> bool:
        return not self.doubts

    def _read(self, knob: str, name: Traced) -> Traced:
        sources, shown = self._config.sources, shorten(name.text, 200)
        try:
            if has_hole(name.text):
                pass
            elif knob == _COMMAND:
                if sources.allow_commands:
                    return Traced.of_file(sources.output_of(name.text)[0])
            elif (path := sources.locate(name.text)) is not None:
                if sources.disk.is_missing(path) and self._config.is_complete:
                    message = f"{knob} names `{shown}`, which does not exist"
                    self.problems.append(
                        TransformProblem(
                            TransformFault.INVALID_SETTING, Consequence.ABORTS, message, name.span()
                        )
                    )
                    return Traced()
                return Traced.of_file(sources.cache.file(path))
        except InputError:
            pass  # What cannot be read here may be readable on the host.
        verb = "prints" if knob == _COMMAND else "holds"
        remedy = "let it run with --allow-commands" if knob == _COMMAND else "make it readable with --root"
        text = f"the routes that `{shown}` {verb} ({knob})"
        self.doubts.append(Doubt(DoubtKind.UNREAD_SOURCE, text, name.span(), remedy))
        return Traced()

    def _note(self, description: str, text: Traced, span: Span) -> None:
        """Record one doubt for `text`, whose holes keep it from being read."""
        first = self._config.unknowns.within(text.text).doubts[0]
        self.doubts.append(first._replace(text=description, span=span))

    def _defaults(self) -> dict[str, Field]:
        text = self._config.value(ENTRY_DEFAULTS).strip()
        if self._config.options.ce is not None:
            from condorlint.pool.router.ce.old_defaults import with_generated_defaults

            text = with_generated_defaults(text, self._config)
        merges = self._config.boolean("MERGE_JOB_ROUTER_DEFAULT_ADS", False)
        if text and not text.text.startswith("["):
            text, merges = Traced.join([Traced("["), text, Traced("]")]), False
        fields: dict[str, Field] = {}
        offset = 0
        while found := re.compile(r"[^\s\]]").search(text.text, offset):
            ad = read_bracketed(text, found.start(), self._config.version)
            fields.update(ad.fields)
            offset = ad.end
            if ad.is_unknown:
                self._note("the unknown text in JOB_ROUTER_DEFAULTS", ad.text, ad.text.span())
            if ad.problem is not None:
                message = f"in JOB_ROUTER_DEFAULTS, {ad.problem.message}"
                self.problems.append(
                    ad.problem._replace(outcome=Consequence.ROUTER_DISABLED, message=message)
                )
            if ad.problem is not None or not merges:
                break
        return fields

    def entries_in(self, text: Traced, knob: str = _KNOB) -> Iterator[Transform]:
        """Read the expanded `text` as the entries that `knob` gives."""
        holes, label = dict(hole_ranges(text.text)), _LABELS[knob]
        offset = count = 0
        while found := _TWO_MORE.search(text.text, offset):
            start, name = found.start(), f"{label}:{count}"
            if start in holes:
                offset = holes[start]
                self._note(
                    reveal(text.text[start:offset]), text.slice(start, offset), text.span(start, offset)
                )
                continue
            count += 1
            if text.text.startswith(("[", "/*"), start):
                transform, offset = self._ad_entry(name, text, start)
            else:
                transform, offset = self._statement_entry(name, text, start)
            if transform is not None:
                yield transform

    def _ad_entry(self, name: str, text: Traced, start: int) -> tuple[Transform | None, int]:
        """The entry, and where the next one is looked for."""
        ad = read_bracketed(text, start, self._config.version)
        transform, end = convert(name, ad, self.defaults, self._config.version), max(ad.end, start + 1)
        self._reread += start + len(ad.text) - end
        if self._reread > MAX_REREAD_CHARS:
            cause = f"the search for the `]` of each route passes the limit of {MAX_REREAD_CHARS // MIB} MiB"
            raise limit_at(text.span(start, start + 1), cause)
        self.ads.append((transform, ad))
        if ad.is_unknown:
            self._note(f"the unknown text in route {name}", ad.text, transform.span)
            return None, end
        if ad.problem is None or text.text[end:].lstrip().startswith("["):
            return transform, end
        return _losing(transform, ad.problem, text.text[start + len(ad.text) :]), len(text)

    def _statement_entry(self, name: str, text: Traced, start: int) -> tuple[Transform, int]:
        """Whatever is not an ad is read as statements, up to a TRANSFORM line."""
        transform = parse_transform(name, text.slice(start), self._config.version)
        lifted = [statement for statement, _ in transform.walk() if isinstance(statement, HeaderLine)]
        name = next((each.value.text for each in lifted if each.keyword is Keyword.NAME), name)
        transform = transform._replace(name=name)
        if any(each.keyword is Keyword.TRANSFORM for each in lifted):
            return transform, len(text.text.rstrip()) - len(transform.rest)
        loaded = load_route(transform, self._config)
        if isinstance(loaded, TransformProblem):
            return _losing(transform, loaded, text.text[start:]), len(text)
        if not has_hole(text.text[start:]):
            message = "the entry is not an ad, and no line such as `TRANSFORM 1` ends it"
            transform = transform._replace(
                problem=TransformProblem(
                    TransformFault.INVALID_AD, Consequence.ABORTS, message, transform.span
                )
            )
        return transform, len(text)


def _losing(transform: Transform, problem: TransformProblem, rest: str) -> Transform:
    """An entry whose `problem` makes HTCondor skip the `rest` of the text."""
    lost = "; the entries after it are lost too" if "[" in rest else ""
    return transform._replace(problem=problem._replace(message=problem.message + lost))


def _why_ignored(config: Config) -> str | None:
    version = config.version
    if not behaves(version, "bracketed-routes"):
        return f"HTCondor {version} no longer reads it"
    if config.boolean(ENTRIES_SWITCH, behaves(version, "router-entries-by-default")) or config.is_unknown(
        ENTRIES_SWITCH
    ):
        return None
    return f"it is read only when {ENTRIES_SWITCH} is true"


def hash_order(names: Sequence[str]) -> list[str]:
    """The order in which entries are tried without JOB_ROUTER_ROUTE_NAMES.

    It is that of a chained hash table, which starts with 7 buckets and grows when it is 80% full.
    """
    buckets: list[list[str]] = [[] for _ in range(7)]
    for count, name in enumerate(names, 1):
        buckets[_hash(name) % len(buckets)].insert(0, name)
        if count >= 0.8 * len(buckets):
            earlier = [each for bucket in buckets for each in bucket]
            buckets = [[] for _ in range(2 * len(buckets) + 1)]
            for each in earlier:
                buckets[_hash(each) % len(buckets)].insert(0, each)
    return [name for bucket in buckets for name in bucket]


def _hash(name: str) -> int:
    total = 0
    for byte in to_bytes(reveal(name)):
        total = (total * 33 + byte) % 2**64
    return total
