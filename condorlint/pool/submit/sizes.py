"""Sizes with units, and the larger sizes that a job asks for after it is evicted for using too much."""

from __future__ import annotations

import re

from condorlint.catalog.hold_codes import DISK_EXCEEDED, MEMORY_EXCEEDED
from condorlint.classad.ad import Ad
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.references import references
from condorlint.classad.values import wrap_integer
from condorlint.config.numbers import evaluate_text
from condorlint.pool.submit.changes import SubmitSetting
from condorlint.pool.submit.draft import JobDraft
from condorlint.pool.submit.templates import with_defined_macros
from condorlint.source.holes import has_hole

KIB = 1024
MIB = KIB * KIB
_SIZE = r"(?i)\s*(?=[-+]?[0-9]|\.)([-+]?[0-9]{1,19})?(?:\.([0-9]{0,3})[0-9]*)?(?:\s*([kmgt])b?)?\s*"
_UNIT_NAMES = {KIB: "kilobytes", MIB: "megabytes"}
# How condor_submit words its complaint about a missing unit
_SUFFIXES = {"RequestMemory": "K, M, G or T"}
_OTHER_SUFFIXES = "K, M, or B"
_EVICTED_FOR = "(VacateReasonCode==21 || VacateReasonCode == 34) && VacateReasonSubCode == {}"
_SUBCODES = {"RequestMemory": MEMORY_EXCEEDED, "RequestDisk": DISK_EXCEEDED}
_LINE_END = "\x1e"  # in a transform that is stored in an attribute


def read_size(text: str, unit: int) -> int | None:
    """A size such as `1.5 GB` in units of `unit` bytes, rounded up. Only three decimals count."""
    match = re.fullmatch(_SIZE, text)
    if match is None:
        return None
    fraction = sum(int(digit) / 10**place for place, digit in enumerate(match[2] or "", 1))
    scale = KIB ** ("kmgt".index(match[3].lower()) + 1) if match[3] else unit
    return int(wrap_integer(int((int(match[1] or 0) + fraction) * scale + unit - 1)) / unit)


def set_size(draft: JobDraft, attribute: str, setting: SubmitSetting, unit: int) -> None:
    can_retry = attribute in _SUBCODES and draft.behaves("submit-size-lists")
    first, _, later = setting.text.partition(",") if can_retry else (setting.text, "", "")
    size = read_size(first, unit)
    if size is None:
        draft.set_expression(attribute, setting)
        return
    command = setting.name.lower().replace("job_default_request", "request_")
    joint = "," if attribute == "RequestDisk" else ", but"
    subject = f"{command}={setting.text} defaults to {_UNIT_NAMES[unit]}{joint}"
    _check_unit(draft, first, setting, subject, _SUFFIXES.get(attribute, _OTHER_SUFFIXES))
    draft.set(attribute, size, setting)
    if can_retry:
        _Retries(draft, attribute, unit).set(setting, later)


def set_eviction_transforms(draft: JobDraft) -> None:
    """Store the transforms that `on_evict_checks` names."""
    setting = draft.command("on_evict_checks")
    if setting is None:
        return
    description, names = draft.description, []
    for name in (word.text for word in setting.value.words()):
        body = description.as_written(f"transform_body_{name}") or description.as_written(
            f"TransformBody_{name}"
        )
        if body is not None:
            lines = with_defined_macros(
                body, description.expander.lookup, description.expand, draft.version
            ).text.split("\n")
            kept = (line for line in map(str.strip, lines) if line and not line.startswith("#"))
            draft.set(f"TransformBody_{name}", _LINE_END.join(kept), setting)
            names.append(name)
    draft.set("TransformOnEvict", " ".join(names), setting)


def _check_unit(draft: JobDraft, size: str, setting: SubmitSetting, subject: str, suffixes: str) -> None:
    strictness = draft.knob("SUBMIT_REQUEST_MISSING_UNITS") if draft.behaves("submit-checks-units") else None
    if strictness is None or size.rstrip()[-1].isalpha():
        return
    demand = f"contain a units suffix (i.e {suffixes})"
    if strictness.text.lower() == "error":
        draft.refuse(f"{subject} must {demand}", setting, f"{strictness.name} is error")
    else:
        draft.warn(f"{subject} should {demand}", setting)


class _Retries:
    """Writes the transform that raises one request when the job is evicted."""

    def __init__(self, draft: JobDraft, attribute: str, unit: int) -> None:
        self._draft = draft
        self._attribute = attribute
        self._unit = unit
        self._default = "defaults to megabytes, but" if unit == MIB else ""

    def set(self, request: SubmitSetting, later: str) -> None:
        """`later` is what follows the request's first size. It wins over the `retry_` commands."""
        draft, command = self._draft, "retry_request_" + self._attribute[len("Request") :].lower()
        if later:
            self._store(self._through(self._steps(request, later), request), request)
        elif listed := draft.command(command):
            if ignored := draft.command(f"{command}_increase"):
                draft.warn(f"{ignored.name} will be ignored because {command} was used", ignored)
            self._store(self._through(self._steps(listed, listed.text), listed), listed)
        else:
            self._set_growth(draft.command(f"{command}_max"), draft.command(f"{command}_increase"))

    def _set_growth(self, most: SubmitSetting | None, increase: SubmitSetting | None) -> None:
        steps = [] if most is None else self._steps(most, most.text)
        if increase is not None and len(steps) < 2:
            self._store(self._growing(increase, steps), increase)
        elif most is not None:
            self._store(self._through(steps, most), most)

    def _steps(self, setting: SubmitSetting, text: str) -> list[int | str]:
        """Return the listed sizes. The last may be an expression."""
        draft, items = self._draft, text.split(",")
        sizes: list[int] = []
        while items and (size := read_size(items[0], self._unit)) is not None:
            subject = f"{setting.name}={','.join(items)} {self._default}".rstrip()
            _check_unit(draft, items.pop(0), setting, subject, "K, M, G, or T")
            sizes.append(size)
        for before, size in zip([0, *sizes], sizes if len(sizes) > 1 else []):
            if size <= before:
                order = f"an increasing sequence of values, but {size} is not greater than {before}"
                draft.refuse(f"{setting.name} must have {order}", setting)
        rest = ",".join(items).strip()
        try:
            return [*sizes, draft.normalised(rest)] if rest else [*sizes]
        except ParseError:
            draft.refuse(f"{setting.name}={rest} is invalid. must be an expression or number", setting)
            return []

    def _through(self, steps: list[int | str], cause: SubmitSetting) -> list[str]:
        name = self._attribute
        if len(steps) < 2:
            return [f"{'SET' if isinstance(step, int) else 'EVALSET'} {name} {step}" for step in steps]
        listed, index = f"Retry{name}", f"Retry{name}Index"
        self._draft.set_composed(listed, "{" + ",".join(map(str, steps)) + "}", (cause,))
        return [
            f"EVALSET {name} {listed}[{index}?:0]",
            f"EVALSET {index} MIN({{size({listed})-1, ({index}?:0)+1}})",
        ]

    def _growing(self, increase: SubmitSetting, most: list[int | str]) -> list[str]:
        draft, name, following = self._draft, self._attribute, self._next_size(increase)
        if most:
            draft.set_composed(f"Max{name}", str(most[0]), (increase,))
            draft.set_composed(f"Next{name}", following, (increase,))
            return [f"EVALSET {name} MIN({{Next{name}, Max{name}}})"]
        size = evaluate_text(following, draft.version, Ad.of({name: draft.ad.text(name) or "undefined"}))
        if isinstance(size, (int, float)):
            return [f"SET {name} {int(size)}"]
        if not has_hole(following):
            message = f"{name} retry increment ({increase.text}) must evaluate to an integer at submit time"
            draft.refuse(message, increase)
        return [f"SET {name} {following}"]

    def _next_size(self, increase: SubmitSetting) -> str:
        """Return an expression for the request after one increase."""
        draft, name, text = self._draft, self._attribute, increase.text
        size = read_size(text, self._unit)
        if size is not None:
            _check_unit(
                draft, text, increase, f"{name} retry increment {text} {self._default}", "K, M, G or T"
            )
        if not (has_hole(text) or (self._mentions_request(text) if size is None else size > 0)):
            wanted = f"a positive number or an expression that references {name}"
            draft.refuse(f"{name} retry increment must be {wanted}", increase)
        return text if size is None else f"{name} + {size}"

    def _mentions_request(self, text: str) -> bool:
        try:
            uses = references(parse(text, self._draft.version))
        except ParseError:
            return False
        return any(use.name.lower() == self._attribute.lower() for use in uses)

    def _store(self, lines: list[str], cause: SubmitSetting) -> None:
        if not lines:
            return
        draft, name = self._draft, self._attribute
        own = draft.knob(f"ON_EVICT_CHECK_{name}_REQUIREMENTS")
        condition = _EVICTED_FOR.format(_SUBCODES[name]) if own is None else own.text
        draft.set(f"TransformBody_{name}", _LINE_END.join([f"REQUIREMENTS {condition}", *lines]), cause)
        names = dict.fromkeys([*draft.string("TransformOnEvict").split(), name])
        draft.set("TransformOnEvict", " ".join(names), cause)
