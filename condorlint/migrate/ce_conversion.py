"""An entry of an old CE as a route under the stock transforms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from condorlint.catalog import ce
from condorlint.catalog.jobs import GRID
from condorlint.classad import tree
from condorlint.migrate.ce_timeline import (
    NODE_RESOURCES,
    OVERRIDE_PREFIX,
    RECOUNTS,
    ComputedRequest,
    computed_requests,
    formulas,
    overwritten_after_the_route,
    queue_lines,
    queue_names,
)
from condorlint.migrate.ce_variables import CeVariables
from condorlint.migrate.conversion import COPY, DELETE, EVAL_SET, SET, AdConversion, ConversionContext
from condorlint.migrate.drafts import VARIABLE, DraftLine, explained
from condorlint.migrate.expressions import is_arithmetic
from condorlint.migrate.notes import NoteKind
from condorlint.pool.router.ce import environment
from condorlint.pool.router.ce.expressions import CPUS, GPUS, MEMORY, SLOT_HAS_NO_SPARE_GPU
from condorlint.pool.router.ce.old_defaults import generated_fields
from condorlint.source.traced import Traced
from condorlint.transform.bracketed import Bracketed, Field

_ENVIRONMENT, _OSG = "environment", "osg_environment"


class CeEntryConversion(AdConversion):
    """`defaults` holds only the site's own. `overrides` gets the attributes that need copying into place."""

    def __init__(
        self,
        context: ConversionContext,
        ad: Bracketed,
        defaults: Mapping[str, Field],
        overrides: dict[str, str],
    ) -> None:
        super().__init__(context, ad, defaults)
        self._overrides = overrides
        self._generated = {key.lower() for key in generated_fields()}
        self._queue = queue_names(context.to_version)
        self._variables = CeVariables(self)
        self._evaluated = self._variables.evaluated
        self._stored = {name for key in self.group(SET) for name in self.names_read(key)}
        # What an evaluation must read in place of an attribute, at the point that has been reached.
        self._aliases = {
            name.lower(): each.original
            for each in NODE_RESOURCES
            for name in (each.request, f"Job{each.name}")
        }
        self._needed = {name for name in self._stored if "original" in name}
        self._now = ""  # the lower-case name of the attribute that is being evaluated

    def keeps_target_universe(self) -> bool:
        return True  # The stock transforms give whole nodes only to a route that has it.

    def read_attributes(self) -> set[str]:
        return super().read_attributes() | self._variables.route_attributes

    def edits(self) -> list[DraftLine]:
        self._needed |= self._variables.needed
        sets = [self._set(key) for key in sorted(self.group(SET), key=self._is_ordinary)]
        return [
            *self._variables.constants(),
            *self._as_the_defaults_did(),
            *(line for key in self.group(COPY) for line in self._copy(key)),
            *map(self._delete, self.group(DELETE)),
            *self._requirements_of_the_job(),
            *sets,
            *self._timeline(),
            *self._variables.dropping_undefined(self._new_name),
            *self._environment(),
        ]

    def _is_ordinary(self, key: str) -> bool:
        return key[len(SET) :] not in overwritten_after_the_route(self.context.to_version)

    def _as_the_defaults_did(self) -> Iterator[DraftLine]:
        yield from queue_lines(self.context.to_version)
        for name in (CPUS.request, GPUS.request):
            is_read = f"orig_{name}".lower() in self._evaluated | self._stored
            if is_read and COPY + name.lower() not in self.fields:
                yield DraftLine("COPY", name, f"orig_{name}")
        if _OSG in self._evaluated and SET + _OSG not in self.fields:
            yield DraftLine("SET", _OSG, '""')

    def _requirements_of_the_job(self) -> Iterator[DraftLine]:
        if f"{SET}requirements" not in self.fields:
            remark = explained("as under the old defaults, the job's own Requirements are replaced")
            yield DraftLine("SET", "Requirements", SLOT_HAS_NO_SPARE_GPU, tuple(remark), is_shared=True)

    def _new_name(self, name: str) -> str:
        """Return the name under which a route finds what an entry found under `name`."""
        key = name.lower()
        if SET + key not in self.fields and not (EVAL_SET + key in self.fields and key < self._now):
            rows = (
                row for row in ce.kept_attributes(of_entries=False) if row.fate is ce.AttributeFate.RENAMED
            )
            name = next(filter(None, (row.new_name(name) for row in rows)), name)
        return self._queue.get(key, name)

    def _current_name(self, name: str) -> str:
        if name.lower() in formulas(self.context.to_version) and name.lower() >= self._now > "":
            return name  # It had no value yet.
        return self._aliases.get(name.lower()) or self._new_name(name)

    def _copy(self, key: str) -> Iterator[DraftLine]:
        name = self.target(key)
        yield self.copy(key, self._new_name(name))
        lost = {"requestcpus": name, "requestgpus": name, _ENVIRONMENT: f"orig_{name}"}
        lost["batchruntime"] = lost[_ENVIRONMENT]
        if name.lower() in lost and self.value_of(key) != f"orig_{name}":
            harm = f"took the place of the CE's own copy, so the job's {name} was lost"
            still = "it still is, unless you remove the DELETE after it"
            self.note(NoteKind.REVIEW, key, f"`copy_{name}` {harm}; {still}")
            comments = tuple(explained(f"the old copy_{name} {harm}"))
            yield DraftLine("DELETE", lost[name.lower()], "", comments, key not in self.ad.fields)

    def _delete(self, key: str) -> DraftLine:
        name = key[len(DELETE) :]
        if not self._generated.isdisjoint((SET + name, EVAL_SET + name)):
            return self.inert(key, "the CE's defaults set it again")
        if name in map(str.lower, self._queue.values()):
            return self.inert(key, "the queue came from remote_queue")
        return self.delete(key, self._queue.get(name))

    def _set(self, key: str) -> DraftLine:
        name = key[len(SET) :]
        read = self._evaluated | self._variables.requests_read
        if line := self._variables.displaced(key, self._stored) or self.overwritten(key, read):
            return line
        if EVAL_SET + name in self._generated and EVAL_SET + name not in self.fields:
            found = (each.setting.name for each in computed_requests() if each.setting.result.lower() == name)
            advice = "".join(f"; a route can set {variable}" for variable in found)
            return self.inert(key, f"the CE's defaults computed {self.target(key)} after it{advice}")
        if name in map(str.lower, self._queue.values()):
            return self.inert(key, "the queue came from remote_queue")
        naming = self._current_name if name in self._evaluated else self._new_name
        value = self.words.renamed(self.words.stored(self.fields[key]), naming)
        self._needed |= {each.original.lower() for each in NODE_RESOURCES if each.original in value.text}
        return self.store(key, value, self._target(key, name, value))

    def _target(self, key: str, name: str, value: Traced) -> str:
        """Return the attribute that a route must write for the job to end up with `name`."""
        written = self.target(key)
        if name in self._queue or name in (_ENVIRONMENT, _OSG, *(r.original.lower() for r in NODE_RESOURCES)):
            return self._queue.get(name, written)
        if name == MEMORY.request.lower() and self._is_plain_amount(value):
            return ce.setting_of("Memory", self.context.to_version).requests[0]
        is_disregarded = self._variables.is_too_late(key) or self._variables.is_frozen(key)
        if name in overwritten_after_the_route(self.context.to_version) or is_disregarded:
            self._aliases[name] = OVERRIDE_PREFIX + self._overrides.setdefault(name, written)
            return self._aliases[name]
        return written

    def _is_plain_amount(self, value: Traced) -> bool:
        """Return whether setting maxMemory in place of RequestMemory would change nothing else."""
        is_grid = "targetuniverse" not in self.fields or self.value_of("targetuniverse") == GRID
        named = {*self._evaluated, *self._stored, *(self.target(key).lower() for key in self.fields)}
        is_alone = (
            named.isdisjoint(("maxmemory", "originalmemory")) and "requestmemory" not in self._evaluated
        )
        return is_grid and is_alone and is_arithmetic(self.words.node(value))

    def _timeline(self) -> Iterator[DraftLine]:
        """Yield the evaluations in their old order, with those of the defaults that a later one reads."""
        requests = {each.point: each for each in computed_requests()}
        own = formulas(self.context.to_version)
        for name in sorted({*(key[len(EVAL_SET) :] for key in self.group(EVAL_SET)), *requests, *own}):
            self._now = name
            if EVAL_SET + name in self.fields:
                yield from self._evaluation(EVAL_SET + name, name)
                continue
            if name in requests:
                yield from self._computed(requests[name])
            if name in map(str.lower, RECOUNTS) and (cores := self._variables.recount(self._current_name)):
                self._aliases[name] = OVERRIDE_PREFIX + self._overrides.setdefault(name, own[name][0])
                yield DraftLine("EVALSET", self._aliases[name], cores)
            elif name in self._needed and name in own:
                yield self._variables.as_computed(*own[name])
            elif name == GPUS.original.lower() and self._aliases[GPUS.request.lower()] == GPUS.original:
                del self._aliases[GPUS.request.lower()]

    def _computed(self, request: ComputedRequest) -> Iterator[DraftLine]:
        for key, value in self._variables.read_at(request):
            yield self._variables.line(key, self._reading(key, value))

    def _reading(self, key: str, value: Traced) -> Traced:
        """Return an expression that is evaluated now, with the names that its attributes have now."""
        for each in NODE_RESOURCES:
            is_read = not self.names_read(key).isdisjoint((each.request.lower(), each.original.lower()))
            is_stock = self._aliases.get(each.request.lower()) == each.original
            if is_read and is_stock and self._now <= each.original.lower():
                message = (
                    f"`{self.fields[key].name.text}` ran before the CE had computed {each.request}, "
                    f"and found it undefined; it still does, as {each.original}"
                )
                self.note(NoteKind.INERT, key, message)
        return self.words.renamed(value, self._current_name)

    def _evaluation(self, key: str, name: str) -> Iterator[DraftLine]:
        line = self._variables.displaced(key, self._stored)
        if line is None and name in map(str.lower, self._queue.values()):
            line = self.inert(key, "the queue came from remote_queue")
        if line is not None and not self._variables.is_source(key):
            yield line
            return
        value = self._reading(key, self.evaluation(key))
        if self._variables.is_source(key):
            yield self._variables.line(key, value)
        if line is None:
            if self._variables.is_too_late(key):
                self.note(
                    NoteKind.INERT, key, f"`{self.fields[key].name.text}` came too late for the CE to obey it"
                )
            if (
                name in self._queue
                and self._variables.may_be_undefined(key, value)
                and name.startswith("remote_")
            ):
                value = Traced.join([self.words.enclosed(value), Traced(' ?: ""')])
            yield self.evaluate(key, value, self._target(key, name, value))
            yield from self._following(name)

    def _following(self, name: str) -> Iterator[DraftLine]:
        """Yield the request that was defined as an attribute which the site computes itself."""
        for each in NODE_RESOURCES:
            request = each.request.lower()
            if name == each.original.lower() and self._aliases.get(request) == each.original:
                self._overrides.setdefault(request, each.request)
                yield DraftLine("COPY", each.original, OVERRIDE_PREFIX + each.request)

    def _environment(self) -> Iterator[DraftLine]:
        if EVAL_SET + _ENVIRONMENT in self.fields:
            is_shared = EVAL_SET + _ENVIRONMENT not in self.ad.fields
            remark = explained("that is all of the environment, so the CE is to add nothing to it")
            yield DraftLine("COPY", _ENVIRONMENT, f"orig_{_ENVIRONMENT}", tuple(remark), is_shared)
            nothing = {environment.HIDES_COLLECTOR: "true", environment.GIVES_HOME: "false"}
            for name, value in {**nothing, environment.SITE_KNOB: '""'}.items():
                yield DraftLine(VARIABLE, name, value, is_shared=is_shared)
        elif SET + _OSG in self.fields and tree.string_of(self.fields[SET + _OSG].node) != "":
            own = f"orig_{_ENVIRONMENT}"
            yield DraftLine("EVALSET", own, f"mergeEnvironment({_OSG}, {own})")
