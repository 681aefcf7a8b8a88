"""Turning the label of an unknown value into a doubt, with its place and what would settle it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from condorlint.catalog import ce
from condorlint.catalog.defaults import detected_names
from condorlint.classad.functions.registry import find_function
from condorlint.classad.user_maps import map_label
from condorlint.config.documents import DocumentKind
from condorlint.config.dumps import LOST_TO_EXPAND
from condorlint.config.knobs import Definition, Provider
from condorlint.config.templating.languages import JINJA, template_language
from condorlint.config.watching import watching
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.files import Span
from condorlint.source.holes import hole_labels, hole_ranges, reveal

if TYPE_CHECKING:
    from condorlint.config.configuration import Config

LIBRARY_KNOBS = ("CLASSAD_USER_LIBS", "CLASSAD_USER_PYTHON_MODULES")
ASK_THE_POOL = "try it on the real pool, since no file holds it"
LOAD_THE_LIBRARY = "give it a stand-in, with --function '{}(x) = expression' or `functions`"
COPY_THE_PACKAGE = f"name a copy of {ce.DEFAULTS_FOLDER} with --base"
NAME_THE_BACK_END = "add the host's own file for its batch system, such as 02-ce-slurm.conf"
_MAX_REMEMBERED = 1_000


class UnknownValues:
    """The doubts behind the labels that holes and `Unknown` values carry."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._known: dict[str, Doubt] = {}
        self.defaulted: dict[
            str, Span
        ] = {}  # unknown numbers and booleans, for which a test took the default

    def describe(self, doubt: Doubt) -> None:
        """Say where the unknown with the label `doubt.text` comes from. Whoever makes a label knows best."""
        self._known.setdefault(doubt.text, doubt)

    def knows(self, label: str) -> bool:
        return label in self._known

    def about(self, labels: Iterable[str]) -> Certainty:
        return Certainty.of(map(self._doubt, labels))

    def within(self, text: str) -> Certainty:
        """Return a doubt for each hole in `text`."""
        return CERTAIN if text.isascii() else self.about(hole_labels(text))

    @cached_property
    def tags(self) -> dict[str, Doubt]:
        """The tags of templates that were not filled in, by label."""
        found: dict[str, Doubt] = {}
        for document in (
            each for each in self._config.documents if each.kind is not DocumentKind.CONFIGURATION
        ):
            is_jinja = template_language(document.file) == JINJA
            remedy = "give its variables with --vars" if is_jinja else "render the template first"
            if document.kind is DocumentKind.EMBEDDED:
                remedy = "read the file that this one writes, once it is written"
            elif document.inputs:
                remedy = "set the variables and facts that it uses in a file of `vars`"
            for text in (statement.line.text for statement in document.statements):
                for start, end in hole_ranges(text.text):
                    label = reveal(text.text[start:end])
                    doubt = Doubt(DoubtKind.TEMPLATE_TAG, label, text.span(start, end), remedy)
                    found.setdefault(label, doubt)
        return found

    @cached_property
    def library(self) -> Definition | None:
        """The knob that names a library of functions, if any does."""
        config = self._config
        with watching(config):
            return next((config.definition(knob) for knob in LIBRARY_KNOBS if config.value(knob)), None)

    @property
    def has_library(self) -> bool:
        """Whether the daemon loads a library. A stand-in for a function says that it does."""
        return self.library is not None or bool(self._config.options.stand_ins.functions)

    def _doubt(self, label: str) -> Doubt:
        doubt = self._known.get(label) or self.tags.get(label)
        if doubt is None:
            doubt = self._new_doubt(label)
            if len(self._known) < _MAX_REMEMBERED:
                self._known[label] = doubt
        return doubt

    def _new_doubt(self, label: str) -> Doubt:
        config = self._config
        if label.endswith("()") and find_function(label[:-2], config.version) is None:
            remedy = LOAD_THE_LIBRARY.format(label[:-2])
            if config.options.stand_ins.has_function(label[:-2]):
                remedy = "give it a stand-in with as many parameters as that call has arguments"
            elif not self.has_library:
                remedy += ", or say --complete if no file names a library for it"
            return Doubt(DoubtKind.FUNCTION, label, self._first_use(label[:-1]), remedy)
        if label.startswith(map_label("")):
            remedy = "add the file that lists the map with -c, or say --complete if there is none"
            return Doubt(DoubtKind.UNKNOWN_VALUE, label, None, remedy)
        if label.startswith(LOST_TO_EXPAND):
            return Doubt(DoubtKind.UNKNOWN_VALUE, label, None, "make the dump without -expand")
        if label.startswith(ce.POSSESSIVE):
            remedy = NAME_THE_BACK_END if label == ce.POSSESSIVE + ce.SOME_ROUTE else COPY_THE_PACKAGE
            return Doubt(DoubtKind.UNKNOWN_VALUE, label, None, remedy)
        if not label.startswith("$"):
            return Doubt(DoubtKind.UNKNOWN_VALUE, label, None, ASK_THE_POOL)
        name = label[2:-1]
        if name in detected_names(config.version):
            return Doubt(DoubtKind.UNKNOWN_VALUE, label, None, f"give it with -D {name}=VALUE")
        found = config.definition(name) if label.startswith("$(") else None
        if found is not None and found.provider is Provider.UNDECIDED:
            remedy = f"give what its condition tests, or -D {name}=VALUE"
            return Doubt(DoubtKind.UNKNOWN_VALUE, label, found.raw.span(), remedy)
        return Doubt(
            DoubtKind.UNKNOWN_VALUE, label, self._first_use(label), "set the knob that holds it with -D"
        )

    def _first_use(self, text: str) -> Span | None:
        for statement, _, _ in self._config.steps:
            if (start := statement.value.text.find(text)) >= 0:
                return statement.value.span(start, start + len(text))
        return None
