"""Random sets of old-syntax routes, plain or for a CE, and jobs for them."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

_JOBS = 12
_NAMES = ("Alpha", "beta", "Big Memory", "GPU-jobs", "site.example.org", "Local_Pool", "T2 (test)", "Zeta9")
_MACROS = {
    "LIMIT": "4000",
    "HOURS": "12 + 12",
    "VO_LIST": '"atlas,cms"',
    "LOGIN": "login.example.org",
    "IS_WIDE": "TARGET.RequestCpus > 2",
    "PARTITION": '"shared"',
    "COMMON": "set_Common = true; delete_Note = true",
}
_TESTS = (
    "TARGET.Kind == {n}", "Kind =?= {n}", "target.Kind >= {n}", "TARGET.Kind is {n}", "$(IS_WIDE)", "true",
    "TARGET.RequestMemory > $(LIMIT)", "stringListMember(TARGET.VO, $(VO_LIST))",
    'regexp("^a", TARGET.Owner)', r'regexp("^user\\d", Owner)', "(TARGET.Size ?: 1 + 1) > {n}",
    "TARGET.Size ?: 0 > {n}", "Size is undefined", "TARGET.RequestMemory <= MY.NodeMemory",
    'TARGET.VO =!= "cms"', "!isUndefined(TARGET.RequestGpus)",
)  # fmt: skip
_NUMBERS = (
    "{n}", "{n}00", "$(LIMIT)", "$(HOURS)", "2 * $(HOURS)", "Size", "Size ?: {n} * 10", "Size * 2 ?: 5",
    "Width + 1", "RequestCpus * 100", "RequestMemory", 'ifThenElse(VO == "cms", 8, 2)',
    'Owner == "alice" ? 4 : {n}', "(Size ?: 2) * 3", "NodeMemory", "NodeMemory / 2",
    "Kind + /* one more */ 1", "TARGET.Size", "Zone",
)  # fmt: skip
_STRINGS = (
    '"short"', '"a b"', "$(PARTITION)", '"q-$(LOGIN)"', 'strcat("g_", Owner)', 'strcat(VO, ".", Owner)',
    'VO ?: "none"', 'ifThenElse(Size > 3, "big", "small")', r'regexps("(a)\\w", Owner, "x")', r'"C:\\tmp"',
    'strcat(Name, "/", Owner)', "Note", r'"say \"hi\""',
)  # fmt: skip
_CE_NUMBERS = (
    "OriginalCpus * 2",
    "OriginalMemory",
    "orig_RequestCpus",
    "orig_RequestGPUs ?: 0",
    "BatchRuntime",
)
_CE_STRINGS = ("AuthTokenSubject", 'strcat("t_", orig_AuthTokenSubject ?: "")', "remote_queue")
_NUMERIC = ("Width", "Zone", "Size", "JobPrio", "Amount", "RequestDisk")
_TEXTUAL = ("AcctGroup", "Note", "Tag", "VO")
_OF_A_CE = {
    "default_xcount": 6, "default_maxMemory": 6, "default_maxWallTime": 6, "xcount": 2, "maxMemory": 2,
    "maxWallTime": 2, "RequestMemory": 2, "RequestCpus": 2, "BatchRuntime": 1, "RequestGPUs": 1,
    "remote_SMPGranularity": 1, "default_queue": 6, "queue": 2, "batch_queue": 1, "remote_queue": 2,
}  # fmt: skip
_RARER_FIELDS = (
    'set_default_pilot_job_env = "A=1 PROXY=$(LOGIN)"',
    'eval_set_default_pilot_job_env = strcat("U=", Owner)', 'set_default_CERequirements = "Walltime,Memory"',
    'eval_set_default_CERequirements = "Late"', "set_minWalltime = 10", 'eval_set_environment = "ONLY=1"',
    'set_environment = "LOST=1"', "set_Requirements = RequestCpus < 8", "set_PeriodicRemove = JobStatus == 5",
    "set_OnExitHold = ExitCode =!= 0", 'copy_AuthTokenSubject = "Pilot"',
    'copy_RequestMemory = "AskedMemory"', 'copy_RequestCpus = "AskedCpus"', "delete_queue = true",
    "delete_xcount = true", "delete_BatchRuntime = true", "set_WantWholeNode = true", "default_xcount = 4",
    'default_queue = "own"', "maxMemory = 1500", 'set_osg_environment = "OSG=1"',
)  # fmt: skip
_SETTINGS = (
    "MaxJobs = {n}", "MaxIdleJobs = {n}", "MaxJobs = $(LIMIT)", "MaxIdleJobs = -1", "$(COMMON)",
    'Contact = "x"', "OverrideRoutingEntry = false", "JobShouldBeSandboxed = TARGET.Kind > 1",
    "NodeMemory = 8 * 1024",
)  # fmt: skip
_OF_A_JOB = {
    "Size": ("1", "4", "9"), "VO": ('"atlas"', '"cms"', '"dune"'), "Note": ('"n"',),
    "Width": ("3", "Size + 1"), "RequestGpus": ("1", "2"),
}  # fmt: skip
_OF_A_PILOT = {
    "xcount": ("1", "8"), "maxMemory": ("3000",), "maxWallTime": ("60",), "queue": ('"asked"',),
    "batch_queue": ('"own"',), "BatchRuntime": ("500",), "Environment": ('"A=2 B=3"',),
    "WantWholeNode": ("true",), "AuthTokenSubject": ('"prod"', '"user"'), "OnExitHold": ("true", "false"),
    "PeriodicRemove": ("false",),
}  # fmt: skip


class OldSet(NamedTuple):
    is_ce: bool
    site: str
    queue: str


class OldSetGenerator:
    def __init__(self, seed: int, is_ce: bool) -> None:
        self._random, self._is_ce = Random(seed), is_ce

    def generate(self) -> OldSet:
        random = self._random
        names = random.sample(_NAMES, random.randint(1, 4))
        names += [names[0]] if self._chance(0.08) else []
        entries = [self._ad(self._route(None if self._chance(0.05) else name)) for name in names]
        parts = [*self._defaults(), *self._entries(entries), *self._others(names)]
        text = "\n".join(parts)
        macros = [f"{name} = {value}" for name, value in _MACROS.items() if f"$({name})" in text]
        queue = "".join(self._job(number) for number in range(1, _JOBS + 1))
        return OldSet(self._is_ce, "\n".join([*macros, text, ""]), queue)

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _pick(self, choices: Sequence[str]) -> str:
        return self._random.choice(choices).replace("{n}", str(self._random.randint(1, 4)))

    def _value(self, is_text: bool) -> str:
        if self._is_ce and self._chance(0.12):
            return self._pick(_CE_STRINGS if is_text else _CE_NUMBERS)
        choices = _STRINGS if is_text else _NUMBERS
        return self._pick(choices[:4] if self._chance(0.35) else choices)

    def _field(self) -> str:
        random, prefix = self._random, self._pick(("set_", "set_", "eval_set_", "Set_", "EVAL_SET_"))
        if self._is_ce and self._chance(0.6):
            if self._chance(0.25):
                return self._pick(_RARER_FIELDS)
            [name] = random.choices(list(_OF_A_CE), list(_OF_A_CE.values()))
            return f"{prefix}{name} = {self._own_value(name, prefix, 'queue' in name)}"
        if self._chance(0.15):
            return self._pick(_SETTINGS)
        kind = _TEXTUAL if self._chance(0.4) else _NUMERIC
        name = self._pick(kind if self._is_ce or kind is _TEXTUAL else (*kind, "RequestMemory"))
        if self._chance(0.25):
            return self._pick((f'copy_{name} = "{self._pick(kind)}"', f"delete_{name} = true"))
        return f"{prefix}{name} = {self._own_value(name, prefix, kind is _TEXTUAL)}"

    def _own_value(self, name: str, prefix: str, is_text: bool) -> str:
        """Return a value that does not make a stored attribute refer to itself."""
        while name in (value := self._value(is_text)) and prefix.lower() == "set_":
            pass
        return value

    def _route(self, name: str | None) -> list[str]:
        fields = [self._field() for _ in range(self._random.randint(0, 5))]
        fields += [f'{self._pick(("name", "Name"))} = "{name}"'] if name else []
        destinations = (
            "TargetUniverse = 5", "TargetUniverse = 5", 'GridResource = "batch slurm"',
            'TargetUniverse = 9; GridResource = "batch slurm pilot@$(LOGIN)"',
        )  # fmt: skip
        fields += [] if self._chance(0.04) else [self._pick(destinations)]
        if self._chance(0.88):
            tests = [self._pick(_TESTS) for _ in range(self._random.randint(1, 2))]
            fields.append("Requirements = " + self._pick((" && ", " || ")).join(tests))
        if not self._is_ce and self._chance(0.05):
            fields.append("EditJobInPlace = TARGET.Kind < 3")
        if self._chance(0.6):
            fields.append(self._pick(("NodeMemory = 4000", "NodeMemory = $(LIMIT)")))
        self._random.shuffle(fields)
        return fields

    def _ad(self, fields: list[str]) -> list[str]:
        lines = [f"  {each};" for each in fields]
        if self._chance(0.3):
            lines.insert(self._random.randint(0, len(lines)), self._pick(("  /* a remark */", "# a remark")))
        return ["[", *lines, "]"]

    def _assignment(self, knob: str, lines: list[str], extends: bool = False) -> str:
        lines = [f"$({knob})", *lines] if extends else lines
        if self._chance(0.5):
            return "\n".join([f"{knob} @=old", *lines, "@old"])
        return " \\\n".join([f"{knob} =", *lines])

    def _defaults(self) -> list[str]:
        if self._chance(0.55):
            return []
        fields = [self._field() for _ in range(self._random.randint(1, 4))]
        return [self._assignment("JOB_ROUTER_DEFAULTS", self._ad(fields), extends=self._is_ce)]

    def _entries(self, entries: list[list[str]]) -> list[str]:
        cut = self._random.randint(1, len(entries)) if self._chance(0.3) else len(entries)
        first, rest = ([line for entry in each for line in entry] for each in (entries[:cut], entries[cut:]))
        parts = [self._assignment("JOB_ROUTER_ENTRIES", first, extends=self._chance(0.1))]
        if rest:
            more = self._assignment("JOB_ROUTER_ENTRIES", rest, extends=self._chance(0.9))
            switch = self._pick(("true", "true", "false"))
            parts += [f"MORE = {switch}", "if $(MORE)", more, "endif"] if self._chance(0.3) else [more]
        return parts

    def _others(self, names: list[str]) -> list[str]:
        """Return the list of routes, and now and then routes and transforms with knobs of their own."""
        parts, listed = [], [name for name in dict.fromkeys(names) if " " not in name and self._chance(0.9)]
        if self._chance(0.15) and not self._is_ce:
            parts.append("JOB_ROUTER_SOURCE_JOB_CONSTRAINT = TARGET.JobUniverse == 5")
        for side in ("PRE", "POST"):
            if self._chance(0.08):
                knob = f"JOB_ROUTER_{side}_ROUTE_TRANSFORM_NAMES"
                parts.append(f"JOB_ROUTER_TRANSFORM_{side}1 = SET Stage 1")
                parts.append(f"JOB_ROUTER_TRANSFORM_{side}2 @=end\nREQUIREMENTS Kind > 1\nSET Stage 2\n@end")
                parts.append(f"{knob} = $({knob}) {side}1 {side}2")
        if self._chance(0.5) or not listed:
            return parts
        if self._chance(0.15):
            fields = [each for each in self._route(None) if "queue" not in each]
            parts.append(self._assignment("JOB_ROUTER_ROUTE_Half", self._ad(fields)))
            listed.append("Half")
        if self._chance(0.15):
            parts.append(
                "JOB_ROUTER_ROUTE_New @=end\nUNIVERSE vanilla\nREQUIREMENTS Kind == 2\nSET Zone 7\n@end"
            )
            listed.append("New")
        self._random.shuffle(listed)
        start = "$(JOB_ROUTER_ROUTE_NAMES) " if self._chance(0.2) else ""
        return [*parts, f"JOB_ROUTER_ROUTE_NAMES = {start}{self._pick((' ', ', ')).join(listed)}"]

    def _job(self, number: int) -> str:
        ad = {"ClusterId": str(number), "ProcId": "0", "JobUniverse": "5", "JobStatus": "1"}
        ad["Owner"] = self._pick(('"alice"', '"bob"', '"user7"', '"userd"'))
        ad["Requirements"] = self._pick(("true", "true", 'TARGET.Arch == "X86_64"'))
        ad["RequestCpus"], ad["RequestMemory"] = (
            self._pick(("1", "1", "4")),
            self._pick(("1", "2500", "9000")),
        )
        ad["Kind"] = self._pick(("{n}",))
        for choices, share in ((_OF_A_JOB, 0.6), (_OF_A_PILOT, 0.15 if self._is_ce else 0)):
            ad.update({name: self._pick(values) for name, values in choices.items() if self._chance(share)})
        return "".join(f"{name} = {text}\n" for name, text in ad.items()) + "\n"
