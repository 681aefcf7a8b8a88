"""Random ClassAd expressions: mostly well typed, with odd arguments and some malformed text among them."""

from __future__ import annotations

from random import Random

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad.functions.registry import find_function, function_names, signature_of
from condorlint.classad.values import AbsTime, AdValue, ListValue, RelTime
from scripts.fuzz import expression_parts as parts
from scripts.fuzz.classad_library import Case

# Their results depend on the clock, chance or the machine.
_UNSTEADY = {"time", "currentTime", "dayTime", "random"}
_SITE_FUNCTIONS = {"userHome", "SlotEval", "ResourcesInUseByUser", "ResourcesInUseByUsersGroup"}


class Generator:
    def __init__(self, seed: int, version: Version) -> None:
        self._random = Random(seed)
        self._pick = self._random.choice
        self._widest_ad = 1 if behaves(version, "hash-ordered-output") else 3
        self._functions = [
            find_function(name, version) for name in function_names(version) if name not in _SITE_FUNCTIONS
        ]

    def case(self) -> Case:
        depth = self._pick([1, 1, 2, 2, 3])
        text = self._call(depth) if self._chance(0.6) else self._expression(depth)
        if self._chance(0.06):
            at = self._random.randint(0, len(text))
            text = text[:at] + self._pick(parts.JUNK) + text[at + self._pick([0, 1]) :]
        return Case(text, parts.MY, parts.TARGET if self._chance(0.7) else None)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _several(self, make, most: int, separator: str = ", ") -> str:
        return separator.join(make() for _ in range(self._random.randint(0, most)))

    def _expression(self, depth: int) -> str:
        if depth <= 0:
            return self._leaf()

        def part() -> str:
            return self._expression(depth - self._pick([1, 1, 2]))

        forms = [
            *[lambda: f"{part()} {self._pick(parts.BINARY)} {part()}"] * 6,
            *[lambda: self._call(depth)] * 3,
            *[lambda: f"({part()})"] * 2,
            lambda: self._pick("+-!~") + part(),
            lambda: f"{part()} ? {self._pick([part(), part(), ''])} : {part()}",
            lambda: f"{part()}[{self._pick([part(), '0', '1', _quote(self._pick(parts.NAMES))])}]",
            lambda: f"{part()}.{self._pick(parts.NAMES)}",
            lambda: f'Dev["{self._pick(["Inner", "Cap"])}"]' + self._pick(["", ".Up", '["Up"]', ".Cpus"]),
            lambda: "{" + self._several(part, 3) + "}",
            lambda: "[" + self._several(lambda: f"{self._pick('abc')} = {part()}", 3, "; ") + "]",
        ]
        return self._pick(forms)()

    def _leaf(self) -> str:
        if self._chance(0.3):
            return self._reference()
        if self._chance(0.1):
            return self._pick(["undefined", "error", "UNDEFINED"])
        return self._literal(
            self._pick([bool, int, int, int, float, str, str, AbsTime, RelTime, ListValue, AdValue])
        )

    def _reference(self) -> str:
        name = self._pick(["Loop", "Ping", "Pong"]) if self._chance(0.03) else self._pick(parts.NAMES)
        return self._pick(parts.PREFIXES) + name if self._chance(0.3) else name

    def _literal(self, kind: type) -> str:
        pick = self._pick
        if kind is ListValue:
            kinds = pick([[int], [int, float, bool], [str], [str], [AdValue]])
            return (
                "{"
                + self._several(lambda: self._leaf() if self._chance(0.2) else self._literal(pick(kinds)), 4)
                + "}"
            )
        if kind is AdValue:
            names = ["a", "b", "Cap", "Year", "Month", "Day", "Hours"]
            values = [*parts.INTEGERS[:9], "Cpus", "b"]
            return "[" + self._several(lambda: f"{pick(names)} = {pick(values)}", self._widest_ad, "; ") + "]"
        if kind is AbsTime:
            return pick(
                [
                    f"absTime({pick(parts.INTEGERS)}, {pick(['0', '3600', '-19800'])})",
                    f'absTime("{pick(parts.TIMES)}")',
                ]
            )
        if kind is RelTime:
            seconds = pick([pick(parts.INTEGERS), pick(parts.REALS[:-2]), _quote(pick(parts.DURATIONS))])
            return f"relTime({seconds})"
        if kind is str:
            return _quote(pick(parts.STRINGS))
        return pick({bool: ["true", "false"], int: parts.INTEGERS, float: parts.REALS}[kind])

    def _call(self, depth: int) -> str:
        function = self._pick(self._functions)
        count = self._random.randint(function.least, 4 if function.most is None else function.most)
        if self._chance(0.03):
            count = max(0, count + self._pick([-1, 1]))
        arguments = ", ".join(self._argument(function, index, depth - 1) for index in range(count))
        name = (
            self._pick([function.name.lower(), function.name.upper()]) if self._chance(0.1) else function.name
        )
        if function.name in _UNSTEADY or (not function.pure and not count):
            test = self._pick(["isInteger", "isReal", "isAbsTime", "isRelTime", "isError"])
            return f"{test}({name}({arguments}))"
        return f"{name}({arguments})"

    def _argument(self, function, index: int, depth: int) -> str:
        if self._chance(0.2):
            return self._expression(depth)
        special = self._special_argument(function.name, index, depth)
        if special is not None:
            return special
        kinds = sorted(signature_of(function).parameter(index), key=lambda kind: kind.__name__)
        kind = str if str in kinds and self._chance(0.4) else self._pick(kinds or [int])
        return self._leaf() if kind.__name__ == "Special" else self._literal(kind)

    def _special_argument(self, name: str, index: int, depth: int) -> str | None:
        """Arguments that have a small language of their own."""
        pick = self._pick
        takes_pattern = name.startswith(("regexp", "replace", "stringList_"))
        if (takes_pattern and index == 0) or (name, index) == ("unresolved", 1):
            return _quote(self._several(lambda: pick(parts.PATTERN_PIECES), 4, ""))
        if takes_pattern and index == (2 if name in ("regexp", "regexpMember") else 3):
            return _quote(self._several(lambda: pick("imsxfgIg"), 2, ""))
        if name in ("regexps", "replace", "replaceAll") and index == 2:
            return _quote(pick(["", "x", "<\\0>", "\\1", "\\2-\\1", "\\\\0 ", "\\n"]))
        if (name, index) == ("formatTime", 1):
            flags = ["", "", "", "-", "_", "0", "^", "#", "6", "_4"]
            return _quote(self._several(lambda: f"%{pick(flags)}{pick(parts.FORMAT_PIECES)}", 4, "|"))
        if name in ("argsToList", "listToArgs") and index == 1:
            return pick("1122230")
        if name in ("envV1ToV2", "mergeEnvironment", "argsToList"):
            return _quote(pick(parts.ENVIRONMENTS))
        if index > 0:
            return "GPUs" if name in ("countMatches", "evalInEachContext") and self._chance(0.4) else None
        if name in ("anyCompare", "allCompare"):
            return _quote(pick(["<", "<=", "==", "!=", ">", ">=", "is", "isnt", "=?=", "IS"]))
        if name == "userMap":
            return _quote(pick(["groups", "groups", "GROUPS", "groups.gsi", "groups.", "none"]))
        if name in ("unparse", "unresolved"):
            return self._reference()
        if name in ("countMatches", "evalInEachContext"):
            return self._expression(depth + pick([0, 1]))
        return _quote(self._expression(depth + 1).replace('"', '\\"') + " ") if name == "eval" else None


def _quote(text: str) -> str:
    return f'"{text}"'
