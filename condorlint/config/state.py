"""What has been read so far, while a configuration loads."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.config.branches import Branches
from condorlint.config.documents import Document, parse_document
from condorlint.config.dumps import Dump
from condorlint.config.expander import Expander
from condorlint.config.expansion import Expansion
from condorlint.config.knobs import Branch, Definition, KnobTable, Provider
from condorlint.config.options import Options, Purpose
from condorlint.config.problems import ConfigFault, ConfigProblem, UnreadSource
from condorlint.config.rope import Paste, Rope
from condorlint.config.self_references import resolve_self_references, self_references
from condorlint.config.sources import Sources
from condorlint.config.statements import CONDITIONALS, Statement, appended_value
from condorlint.source.errors import InputError, UnreadableError
from condorlint.source.files import SourceFile, Span
from condorlint.source.holes import macro_hole
from condorlint.source.limits import MAX_EXPANDED_CHARS, MAX_EXPANSION_STEPS, MIB
from condorlint.source.traced import Traced

_OF_EXPANSION = (ConfigFault.CYCLE, ConfigFault.FUNCTION, ConfigFault.LIMIT)


class LoadStep(NamedTuple):
    """A statement of a user's file, with the branch that it was read in."""

    statement: Statement
    branch: Branch | None  # the arm that holds it; for `if`, `elif` and `else`, the arm that it opens
    expansion: Expansion | None = None  # of a condition, with the values set so far

    @property
    def surely_runs(self) -> bool:
        """Whether every conditional around the statement is known to be taken."""
        branch = self.branch
        if branch is not None and branch.statement is self.statement:
            branch = branch.parent
        return branch is None or branch.taken is True


class EarlyRead(NamedTuple):
    """A lookup that loading itself made, as for a condition or the name of an included file."""

    name: str
    found: Definition | None
    statement: Statement | None
    opening: Statement | None  # the `if` line of the conditional that it decides
    position: int  # how many definitions had been read


class LoadState:
    def __init__(self, sources: Sources, options: Options, has_root: bool) -> None:
        self.sources = sources
        self.options = options
        self.version = options.version
        self.has_root = has_root
        self.in_root = False  # reading a root or something that it names
        self.in_base = False  # reading a file of the site's base, or one that it includes
        self.base_files: set[SourceFile] = set()
        self.table = KnobTable(options.version, options.subsystem, options.local_name)
        self.branches = Branches(self.table)
        self.documents: dict[SourceFile, Document] = {}
        self.dumps: dict[SourceFile, Dump] = {}  # which hold their local files' values and their hosts' facts
        self.steps: list[LoadStep] = []
        self.definitions: list[Definition] = []
        self.problems: dict[ConfigProblem, None] = {}
        self.has_guessed = False  # a source was found by the layout, and the host may have more in its place
        self.unread: dict[UnreadSource, int] = {}  # each with the number of definitions before it
        self.statement: Statement | None = None  # the one that is being carried out
        self.early_reads: list[EarlyRead] = []  # kept only for a dry-run
        self.sources_read = 0
        self.in_automatic_template = False  # applying an AUTO_USE template, where a bad line ends only that
        self.template_has_failed = False
        self.has_looped = False  # an include loop was reported, so files are not read again

    @property
    def is_complete(self) -> bool:
        if self.options.is_partial:
            return False
        if self.options.assume_complete:
            return not any(each.failure for each in self.unread)
        is_whole = self.has_root or any(dump.is_whole for dump in self.dumps.values())
        return is_whole and not self.unread and not self.has_guessed

    def document_of(self, file: SourceFile) -> Document:
        document = self.sources.document(file, self.options)
        if edits := [own for each in self.options.edits if (own := document.edits_among(each))]:
            return self.documents.get(file) or parse_document(file, self.version, edits, document.rendering)
        return document

    def expander(self, is_final: bool = False) -> Expander:
        """Return an expander for the values that have been set so far. `is_final` once loading is over."""
        return Expander(
            self.table.raw if is_final else self.raw,
            self.version,
            open_world=self.options.purpose is Purpose.CHECK and not self.is_complete,
            reads_environment=self.options.purpose is Purpose.SHOW,
        )

    def raw(self, name: str) -> Traced | None:
        if self.options.purpose is not Purpose.CHECK:
            self._note_read(name)
        return self.table.raw(name)

    def _note_read(self, name: str) -> None:
        statement, opening = self.statement, None
        if statement is not None and statement.kind in CONDITIONALS:
            opening = self.branches.open[-1].opening
        if opening is not None or self.branches.taken is not False:
            found = self.table.find(name)
            self.early_reads.append(EarlyRead(name, found, statement, opening, len(self.definitions)))

    def expand(self, text: Traced) -> Traced:
        if "$" not in text.text:
            return text
        expansion = self.expander().expand(text)
        for problem in expansion.problems:
            self.report(problem)
        return expansion.value

    def value(self, name: str) -> Traced:
        return self.expand(self.raw(name) or Traced())

    def report(self, problem: ConfigProblem) -> None:
        """Record a problem with the current line, unless no host of this version takes its branch."""
        branch = self.branches.current
        if branch is None or not branch.is_irrelevant:
            self.report_if(self.branches.taken, problem)

    def report_if(self, is_reached: bool | None, problem: ConfigProblem) -> None:
        """Record a problem. It stays fatal only if HTCondor is known to reach the line."""
        if problem.is_fatal and not is_reached:
            problem = problem._replace(
                message=f"{problem.message} (on a host that gets here)", is_fatal=False
            )
        elif problem.is_fatal and self.in_automatic_template and problem.trouble not in _OF_EXPANSION:
            message = f"{problem.message} (HTCondor skips the rest of this template)"
            problem = problem._replace(message=message, label="", is_fatal=False)
            self.template_has_failed = True
        self.problems[problem] = None

    def leave_unread(self, name: str, reason: str, span: Span, is_printed: bool = False) -> None:
        self.unread[UnreadSource(name, reason, span, is_printed=is_printed)] = len(self.definitions)

    def leave_unopened(self, error: InputError, span: Span) -> None:
        """Record a file or folder that could not be read. The host that it is for may well read it."""
        failure = error.cause if isinstance(error, UnreadableError) else ""
        source = UnreadSource(error.path or "", f"it {error.cause}", span, failure)
        self.unread[source] = len(self.definitions)

    def provide(self, name: str, text: str, provider: Provider) -> None:
        """Define a knob from outside the files."""
        definition = Definition.provided(name, text, provider)
        self._define(definition, definition.raw)

    def assign(self, name: str, statement: Statement, provider: Provider) -> None:
        value = statement.value
        dump = self.dumps.get(statement.span.file) if self.dumps else None
        if dump is not None:
            # Left out, so that it is not taken for the site's doing, and follows a change of version.
            if name.upper() in dump.built_in and name.upper() not in self.table.entries:
                return
            value = dump.unexpanded(name, value)
        if statement.operator.startswith("+") and (old := self.table.find(name)) and old.rope.size:
            value = appended_value(statement, name)
        self._define(Definition(name, Rope(()), provider, statement), value)

    def _define(self, definition: Definition, value: Traced) -> None:
        keys = self.table.own_keys(definition.key)
        previous = self.table.entries.get(definition.key)
        definition.branch = self.branches.current
        definition.previous = previous
        # In a variable of the environment, `$(A)` means the earlier value only if a file gave one.
        may_extend = previous is not None or definition.provider is not Provider.ENVIRONMENT
        definition.extends = may_extend and bool(self_references(value.text, keys))
        if definition.extends:
            definition.rope = self._extended(definition, value, keys)
        else:
            definition.rope = self._spelt_as_default(definition, value) or Rope([value])
        if previous and (previous.branch is definition.branch or (previous.taken and definition.taken)):
            pastes = (part.value for part in definition.rope.parts if isinstance(part, Paste))
            previous.is_extended |= previous.rope in pastes
        self.definitions.append(definition)
        self.branches.store(definition)

    def _extended(self, definition: Definition, value: Traced, keys: tuple[str, ...]) -> Rope:
        def earlier(name: str) -> Rope | None:
            found = self.table.find(name)
            return None if found is None else found.rope

        rope = resolve_self_references(value, keys, earlier, self.expander())
        if rope.size <= MAX_EXPANDED_CHARS and rope.pieces <= MAX_EXPANSION_STEPS:
            return rope
        limit = f"{MAX_EXPANDED_CHARS // MIB} MiB or {MAX_EXPANSION_STEPS:,} pieces"
        self.report(
            ConfigProblem(
                ConfigFault.LIMIT, f"{definition.name} grows past the limit of {limit}", value.span()
            )
        )
        return Rope([Traced.at(value.span(), macro_hole(definition.name))])

    def _spelt_as_default(self, definition: Definition, value: Traced) -> Rope | None:
        """Return the default's spelling for a boolean that only repeats it, which is what HTCondor keeps."""
        if definition.previous is None and value.text.lower() in ("true", "false"):
            default = self.table.default(definition.key) or self.table.default(definition.knob)
            if default is not None and default.raw.text.lower() == value.text.lower():
                return Rope([Traced(default.raw.text, value.segments)])
        return None
