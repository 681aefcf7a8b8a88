"""Random route tables, transforms and jobs: mostly sound, with the slips that administrators make."""

from __future__ import annotations

from random import Random
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from scripts.fuzz import route_parts as parts
from scripts.fuzz.real import CONFIG_NAME, block


class Case(NamedTuple):
    files: dict[str, str]
    jobs: str
    routes: int  # how many it defines


class Generator:
    def __init__(self, seed: int, version: Version) -> None:
        self._random = Random(seed)
        self._pick = self._random.choice
        # Without a second argument, older versions read outside the line, and may or may not crash.
        is_steady = behaves(version, "missing-argument-fails")
        self._odd_lines = parts.ODD_LINES + parts.SHORT_LINES * is_steady
        self._own_fields = parts.OWN_FIELDS + ('label = ""',) * is_steady
        self._bracketed_chance = 0.3 if behaves(version, "bracketed-routes") else 0.01

    def case(self) -> Case:
        names = self._random.sample(parts.NAMES, self._random.randint(1, 7))
        lines = [
            "SITE = Site1",
            "N = 3",
            "LATE = <$(x)>",
            "EMPTY =",
            "JOB_ROUTER_SOURCE_JOB_CONSTRAINT = true",
        ]
        lines += [self._pick(parts.KNOBS) for _ in range(self._pick([0, 0, 1, 2]))]
        entries = (
            [name for name in names if self._chance(0.7)] if self._chance(self._bracketed_chance) else []
        )
        if entries:
            lines += self._entries(entries)
        for name in names:
            if name not in entries or self._chance(0.05):
                body = self._bracketed() if self._chance(self._bracketed_chance / 2) else self._route()
                lines.append(block(f"JOB_ROUTER_ROUTE_{name}", body))
        if not entries or self._chance(0.7):
            listed = names + [self._pick(parts.NAMES).upper() for _ in range(self._pick([0, 0, 0, 1]))]
            lines.append(f"JOB_ROUTER_ROUTE_NAMES = {self._pick([' ', ', ']).join(listed)}")
        lines += self._transforms("PRE") + self._transforms("POST")
        files = {
            CONFIG_NAME: "\n".join(lines) + "\n",
            "extra": "# note\nx = 11\nSET Extra \\\n  $(x)\nNAME n\n",
        }
        return Case(files, "".join(self._job(number) for number in range(1, 9)), len(names))

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _mostly(self, usual: tuple[str, ...], odd: tuple[str, ...], chance: float = 0.15) -> str:
        return self._pick(odd if self._chance(chance) else usual)

    def _job(self, number: int) -> str:
        lines = [f"ClusterId = {number}", "ProcId = 0", 'Owner = "bob"', "JobStatus = 1", "JobUniverse = 5"]
        lines += [
            f"{name} = {self._pick(values)}" for name, values in parts.JOB_VALUES.items() if self._chance(0.6)
        ]
        if self._chance(0.12):
            lines.append(self._pick(parts.ODD_JOB_LINES))
        return "\n".join(lines) + "\n\n"

    def _test(self) -> str:
        terms = [self._mostly(parts.TESTS, parts.ODD_TESTS, 0.06) for _ in range(self._pick([1, 1, 1, 2]))]
        return self._pick([" && ", " || "]).join(terms)

    def _route(self) -> str:
        lines = [self._pick(parts.UNIVERSES), *self._statements(6)]
        lines += [f"REQUIREMENTS {self._test()}"] * self._chance(0.85)
        lines += [self._pick(parts.SETTINGS)] * self._chance(0.4)
        self._random.shuffle(lines)
        return "\n".join(lines) or "x = 1"

    def _transforms(self, side: str) -> list[str]:
        names = [f"{side}{index}" for index in range(self._pick([0, 0, 1, 2, 3]))]
        lines = []
        for name in names:
            body = [f"REQUIREMENTS {self._test()}"] * self._chance(0.3) + self._statements(4)
            lines += [block(f"JOB_ROUTER_TRANSFORM_{name}", "\n".join(body))] * self._chance(0.99)
        names += [name.lower() for name in names[:1] if self._chance(0.1)]
        return [*lines, f"JOB_ROUTER_{side}_ROUTE_TRANSFORM_NAMES = {' '.join(names)}"]

    def _statements(self, most: int, depth: int = 0) -> list[str]:
        return [self._statement(depth) for _ in range(self._random.randint(1, most))]

    def _statement(self, depth: int) -> str:
        pick, roll = self._pick, self._random.random()
        separator = pick([" ", " ", " ", " = ", " , ", "\t"])
        if roll < 0.45:
            keyword = pick(["SET", "SET", "set", "DEFAULT", "EVALSET", "EVALSET"])
            return (
                f"{keyword} {pick(parts.ATTRIBUTES)}{separator}{self._mostly(parts.VALUES, parts.ODD_VALUES)}"
            )
        if roll < 0.53:
            return (
                f"EVALMACRO {pick(parts.VARIABLES)}{separator}{self._mostly(parts.VALUES, parts.ODD_VALUES)}"
            )
        if roll < 0.65:
            name = pick(parts.VARIABLES)
            return f"{name} = {pick(parts.TEXTS)}{pick(['', '', '', f' $({name})', f'$({name}:d)'])}"
        if roll < 0.73:
            return f"{pick(['COPY', 'RENAME'])} {pick(parts.ATTRIBUTES)}{separator}{pick(parts.ATTRIBUTES)}"
        if roll < 0.78:
            return f"{pick(['COPY', 'RENAME'])} {pick(parts.PATTERNS)}{separator}{pick(parts.NEW_NAMES)}"
        if roll < 0.82:
            return f"DELETE {self._mostly(parts.ATTRIBUTES, parts.PATTERNS, 0.4)}"
        return self._conditional(depth) if roll < 0.94 and depth < 2 else pick(self._odd_lines)

    def _conditional(self, depth: int) -> str:
        arms = [f"{word} {self._mostly(parts.CONDITIONS, parts.ODD_CONDITIONS)}" for word in ("if", "elif")]
        arms = arms[: self._pick([1, 1, 2])] + self._pick([[], ["else"], ["else"], ["else if false"]])
        return "\n".join(
            [*(line for arm in arms for line in (arm, *self._statements(2, depth + 1))), "endif"]
        )

    def _fields(self) -> list[str]:
        fields = [self._pick(self._own_fields) for _ in range(self._random.randint(0, 6))]
        values = tuple(value for value in parts.VALUES if "$" not in value or "SITE" in value)
        for _ in range(self._random.randint(0, 4)):
            prefix = self._pick(["set_", "eval_set_", "Eval_Set_"])
            fields.append(
                f"{prefix}{self._pick(parts.ATTRIBUTES)} = {self._mostly(values, parts.OWN_USES, 0.4)}"
            )
        return fields

    def _bracketed(self, name: str | None = None) -> str:
        fields = self._fields() + [f'Name = "{name}"'] * (name is not None and self._chance(0.95))
        fields.append(self._pick([*["TargetUniverse = 5"] * 3, 'GridResource = "batch pbs"', "x = 1"]))
        requirements = self._pick(parts.OWN_USES) if self._chance(0.4) else self._test()
        fields += [f"Requirements = {requirements}"] * self._chance(0.9)
        fields += ["a b"] * (name is None and self._chance(0.02))  # Among entries it can make HTCondor loop.
        self._random.shuffle(fields)
        return self._pick(["", "", "/* a [note] */ "]) + "[ " + self._pick(["; ", ";\n"]).join(fields) + " ]"

    def _entries(self, names: list[str]) -> list[str]:
        ads = [self._bracketed(name) for name in names + names[:1] * self._chance(0.2)]
        lines = [block("JOB_ROUTER_ENTRIES", self._pick([" ", "\n", ""]).join(ads))]
        lines += [f"JOB_ROUTER_USE_DEPRECATED_ROUTER_ENTRIES = {self._chance(0.95)}"] * self._chance(0.95)
        if self._chance(0.5):
            shape = self._pick(["[ {} ]", "[ {} ]", "{}", "[ {} ] [ limit = 7 ]"])
            lines.append(f"JOB_ROUTER_DEFAULTS = {shape.format('; '.join(self._fields()))}")
            lines.append(f"MERGE_JOB_ROUTER_DEFAULT_ADS = {self._chance(0.5)}")
        return lines
