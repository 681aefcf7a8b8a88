"""The settings of an old CE entry, such as `set_default_xcount`, as what the stock transforms read."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator

from condorlint.catalog import ce
from condorlint.classad import tree
from condorlint.migrate.ce_timeline import (
    NODE_RESOURCES,
    RECOUNTS,
    ComputedRequest,
    computed_requests,
    formulas,
)
from condorlint.migrate.conversion import EVAL_SET, SET, AdConversion
from condorlint.migrate.drafts import VARIABLE, DraftLine, explained
from condorlint.migrate.expressions import is_arithmetic, may_be_undefined
from condorlint.pool.router.ce.expressions import CPUS
from condorlint.source.traced import Traced

_ALWAYS_COMPUTED = ("originalcpus", "originalmemory")


class CeVariables:
    """Works out which field decided each setting, and what the entry's evaluations read."""

    def __init__(self, entry: AdConversion) -> None:
        self._entry = entry
        self._requests = {
            name.lower(): each
            for each in computed_requests()
            for name in (each.setting.name, *each.setting.requests)
        }
        self._sources = {name: key for name in self._requests if (key := self._source(name))}
        self.route_attributes = {name for name, key in self._sources.items() if key == name}
        self.route_attributes |= {
            own for key in self.route_attributes for own in entry.words.own_names(entry.fields[key])
        }
        self.requests_read = self._sources.keys()
        self._times = {key: key[len(EVAL_SET) :] for key in entry.group(EVAL_SET)}
        self._times.update(
            (key, self._requests[name].point) for name, key in self._sources.items() if key not in self._times
        )
        self.evaluated = entry.evaluated_names(self._times)
        self.needed = self._needed()

    def _source(self, name: str) -> str | None:
        """Return the field whose value the generated defaults read. An attribute of the route came first."""
        fields, point = self._entry.fields, self._requests[name].point
        if EVAL_SET + point in fields:
            return None
        keys = (name, *([EVAL_SET + name] if name < point else []), SET + name)
        return next((key for key in keys if key in fields), None)

    def _needed(self) -> set[str]:
        """Return what the generated defaults had computed by the time that an evaluation read it."""
        stood_for = {
            name.lower(): each.original.lower()
            for each in NODE_RESOURCES
            for name in (each.request, f"Job{each.name}")
            if SET + name.lower() not in self._entry.fields and not each.may_be_absent
        }
        again = ((key, RECOUNTS[0].lower()) for key in self._recounted().values())
        return {
            name
            for key, time in (*self._times.items(), *again)
            for name in (stood_for.get(each, each) for each in self._entry.evaluated_names([key]))
            if name < time and name in formulas(self._entry.context.to_version)
        }

    def _name(self, key: str) -> str:
        return self._entry.target(key).lower()

    def _is_default(self, name: str) -> bool:
        return name in self._requests and name == self._requests[name].setting.name.lower()

    def is_source(self, key: str) -> bool:
        """Return whether the field decides a setting such as default_xcount."""
        return self._is_default(self._name(key)) and self._sources.get(self._name(key)) == key

    def is_too_late(self, key: str) -> bool:
        name = self._name(key)
        return key.startswith(EVAL_SET) and name in self._requests and name > self._requests[name].point

    def is_frozen(self, key: str) -> bool:
        """Return whether a `set_` request would come out otherwise if it were evaluated later."""
        name = self._name(key)
        if self._is_default(name) or self._sources.get(name) != key or not key.startswith(SET):
            return False
        point = self._requests[name].point
        return any(time >= point or point in self.needed for time in self._changes_under(key))

    def _changes_under(self, key: str) -> list[str]:
        """Return the times at which the attributes that a field reads were computed."""
        evaluations = (each[len(EVAL_SET) :] for each in self._entry.group(EVAL_SET))
        times = {each: each for each in (*formulas(self._entry.context.to_version), *evaluations)}
        times.update((each.request.lower(), each.original.lower()) for each in NODE_RESOURCES)
        return [times[each] for each in self._entry.evaluated_names([key]) if each in times]

    def _recounted(self) -> dict[str, str]:
        """Return the sources of the cores that may have had another value when they were read again."""
        point = CPUS.original.lower()
        return {
            name: key
            for name, key in self._sources.items()
            if self._requests[name].point == point
            and not key.startswith(EVAL_SET)
            and any(time >= point for time in self._changes_under(key))
        }

    def recount(self, new_name: Callable[[str], str]) -> str | None:
        """Return the cores that other batch systems were told, unless the stock transform finds the same."""
        if not (keys := self._recounted()):
            return None
        words, setting = self._entry.words, ce.setting_of("Cpus", ce.OLDEST_CE)
        terms = {setting.requests[0].lower(): setting.requests[0]}
        if setting.name.lower() in self._sources:
            terms[setting.name.lower()] = f"($({setting.name}))"
        for name, key in keys.items():
            terms[name] = self._entry.text(words.enclosed(words.renamed(self._value(key), new_name)))
        return " ?: ".join([*terms.values(), setting.fallback or "1"])

    def displaced(self, key: str, stored: Collection[str]) -> DraftLine | None:
        """Return what takes the place of an edit of a setting, unless the job must keep the attribute."""
        name, entry = self._name(key), self._entry
        if not self._is_default(name):
            return None
        if name in self.evaluated or name in stored:
            request = self._requests[name]
            if request.setting.is_variable or self.is_source(key):
                return None
        if self.is_source(key):
            return DraftLine("")
        if name in self._sources and not self.is_too_late(key):
            return entry.inert(key, f"{entry.fields[self._sources[name]].name.text} took its place")
        result = self._requests[name].setting.result
        reason = "was computed before it" if self.is_too_late(key) else "was computed without it"
        return entry.inert(key, f"{result} {reason}")

    def _value(self, key: str) -> Traced:
        words, field = self._entry.words, self._entry.fields[key]
        return words.stored(field) if key.startswith(SET) else words.flattened(field)

    def _is_constant(self, key: str) -> bool:
        node = self._entry.words.node(self._value(key))
        return is_arithmetic(node) and not may_be_undefined(node, ())

    def constants(self) -> Iterator[DraftLine]:
        """Yield the settings that are the same for every job."""
        keys = (key for key in self._entry.fields if self.is_source(key) and not key.startswith(EVAL_SET))
        return (self.line(key, self._value(key)) for key in keys if self._is_constant(key))

    def read_at(self, request: ComputedRequest) -> Iterator[tuple[str, Traced]]:
        """Yield the other fields that were first evaluated when a request was computed."""
        for name, key in self._sources.items():
            if self._requests[name] is request and not key.startswith(EVAL_SET):
                is_pending = (
                    not self._is_constant(key)
                    if self._is_default(name)
                    else key == name or self.is_frozen(key)
                )
                if is_pending:
                    yield key, self._value(key)

    def may_be_undefined(self, key: str, value: Traced) -> bool:
        computed = (name for name in _ALWAYS_COMPUTED if name < self._times[key] and name in self.needed)
        return may_be_undefined(self._entry.words.node(value), ("owner", *computed))

    def line(self, key: str, value: Traced) -> DraftLine:
        """Return the statement that gives the stock transforms the value of a field."""
        entry, name = self._entry, self._name(key)
        setting, node = self._requests[name].setting, entry.words.node(value)
        is_fixed = is_arithmetic(node) and not self.may_be_undefined(key, value)
        if not (self._is_default(name) and setting.is_variable):
            former = ce.former_names(entry.context.to_version).get(name.upper())
            target = (
                former.result if former else setting.name if self._is_default(name) else entry.target(key)
            )
            if is_fixed:
                return entry.line(key, "SET", target, entry.text(value))
            return entry.line(key, "EVALSET", target, self._to_evaluate(key, value))
        if setting.form is ce.SettingForm.WORD:
            if is_fixed and (word := entry.unquoted(value)) is not None:
                return entry.line(key, VARIABLE, setting.name, word)
        elif is_fixed or setting.form is ce.SettingForm.STRING:
            # The minutes are pasted after `60 *`.
            is_product = isinstance(node, tree.Chain) and set(node.operators) == {"*"}
            if setting.form is ce.SettingForm.MINUTES and not is_product:
                value = entry.words.enclosed(value)
            return entry.line(key, VARIABLE, setting.name, self._to_evaluate(key, value))
        text = self._to_evaluate(key, value)
        if self.may_be_undefined(key, value):
            fallback = setting.fallback or '""'
            fallback = f"($({fallback}))" if fallback.isidentifier() else fallback
            text = f"{self._to_evaluate(key, entry.words.enclosed(value))} ?: {fallback}"
        return entry.line(key, "EVALMACRO", setting.name, text)

    def _to_evaluate(self, key: str, value: Traced) -> str:
        """Return the text for a statement that takes backslashes as escapes, as `set_` did not."""
        text = self._entry.text(value)
        return re.sub(r'\\(?!")', r"\\\\", text) if key.startswith(SET) else text

    def as_computed(self, name: str, formula: str) -> DraftLine:
        """Return the statement for one of `formulas`, with the fallback of each variable that is not set."""
        for request in computed_requests():
            setting = request.setting
            fallback = setting.fallback or ""
            fallback = f"$({fallback})" if fallback.isidentifier() else fallback
            if setting.name.lower() not in self._sources:
                if fallback.isdigit():
                    formula = formula.replace(f"($({setting.name}))", fallback)
                formula = formula.replace(f"$({setting.name})", fallback)
        remark = explained("the CE now computes this after the route, and the route itself needs it")
        return DraftLine("EVALSET", name, formula, tuple(remark))

    def dropping_undefined(self, new_name: Callable[[str], str]) -> Iterator[DraftLine]:
        """Yield statements that delete a request if it is undefined, since the transforms would obey it."""
        for name, key in self._sources.items():
            setting = self._requests[name].setting
            is_tested = name == setting.name.lower() and not setting.is_variable
            is_tested |= not self._is_default(name) and setting.form is not ce.SettingForm.MEGABYTES
            attribute = self._entry.target(key)
            if (
                is_tested
                and new_name(attribute) == attribute
                and self.may_be_undefined(key, self._value(key))
            ):
                yield DraftLine("EVALMACRO", f"lacks_{attribute}", f"isUndefined({attribute})")
                yield DraftLine("if", value=f"$(lacks_{attribute})")
                yield DraftLine("DELETE", attribute)
                yield DraftLine("endif")
