"""The attributes that a startd's configuration puts in the ad of a slot."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.pool.knob_expression import knob_expression
from condorlint.pool.startd.slots import STANDARD_RESOURCES, SlotSetting, SlotShape
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

# The policy knobs that reach the negotiator: attribute, knob, and the text when the knob is empty.
_ADVERTISED = (
    ("Start", "START", "true"),
    ("Rank", "RANK", "0.0"),
    ("MaxJobRetirementTime", "MAXJOBRETIREMENTTIME", "0"),
    ("MachineMaxVacateTime", "MachineMaxVacateTime", "0"),
    ("SlotWeight", "SLOT_WEIGHT", "Cpus"),
    ("Unhibernate", "UNHIBERNATE", "MY.MachineLastMatchTime =!= undefined"),
    ("CpuBusy", "CPUBUSY", "false"),
)
_LIMITS = "WithinResourceLimits"


class SlotPolicy:
    """The attributes that the configuration gives one kind of slot.

    `settings` is by lower-case name.
    """

    def __init__(self, config: Config, shape: SlotShape) -> None:
        self._config = config
        self._shape = shape
        found = (*self._advertised(), *self._listed(), *self._consumption(), *self._requirements())
        self.settings = {setting.name.lower(): setting for setting in found}

    def knob(self, name: str) -> str:
        """The knob that a slot of this type reads for `name`."""
        return self._shape.knob(self._config, name)

    def _setting(self, name: str, knob: str, listed_in: str | None = None) -> SlotSetting | None:
        """Return the attribute that a knob gives; None if it is empty, or is left out for not parsing."""
        expression = knob_expression(self._config, self.knob(knob))
        if expression is None:
            return None
        if expression.node is None and not expression.is_unknown:
            return (
                SlotSetting(name, Traced.at(expression.span, "error"), expression.knob)
                if knob == "START"
                else None
            )
        return SlotSetting(name, expression.text, expression.knob, listed_in)

    def _names(self, list_knob: str) -> Iterator[str]:
        return (word.text for word in self._config.words(list_knob) if not has_hole(word.text))

    def _advertised(self) -> Iterator[SlotSetting]:
        for name, knob, fallback in _ADVERTISED:
            yield self._setting(name, knob) or SlotSetting(name, Traced(fallback))

    def _listed(self) -> Iterator[SlotSetting]:
        slot = f"SLOT{self._shape.slot_id}_"
        own = ("STARTD_ATTRS", f"{slot}STARTD_ATTRS", "STARTD_LATCH_EXPRS", "SYSTEM_STARTD_ATTRS")
        for list_knob in ("STARTD_EXPRS", "STARTD_ATTRS", *map(self.knob, own)):
            for name in self._names(list_knob):
                setting = self._setting(name, slot + name, list_knob) or self._setting(name, name, list_knob)
                if setting:
                    yield setting

    def _resources(self) -> tuple[str, ...]:
        return (*STANDARD_RESOURCES, *self._shape.custom_resources)

    def _consumption(self) -> Iterator[SlotSetting]:
        if not self._shape.has_consumption_policy(self._config):
            return
        for resource in self._resources():
            name = f"Consumption{resource}"
            as_requested = SlotSetting(name, Traced(f"TARGET.Request{resource} ?: 0"))
            yield self._setting(name, f"CONSUMPTION_{resource.upper()}") or as_requested

    def _requirements(self) -> Iterator[SlotSetting]:
        version = self._config.version
        terms = ["START"]
        if self._shape.kind != "static" or behaves(version, "static-slots-check-requests"):
            terms.append(_LIMITS)
            yield self._setting(_LIMITS, _LIMITS) or SlotSetting(_LIMITS, self._limits())
        if behaves(version, "slot-requirements-clauses"):
            own = "DSLOT" if self._shape.kind == "dynamic" else "PSLOT"
            for list_knob in ("SLOT_REQUIREMENTS_CLAUSES", f"{own}_REQUIREMENTS_CLAUSES"):
                for name in self._names(self.knob(list_knob)):
                    if setting := self._setting(name, name, list_knob):
                        terms.append(name)
                        yield setting
        yield SlotSetting("Requirements", Traced(" && ".join(terms)))

    def _limits(self) -> Traced:
        """The test that a job's requests fit in the slot."""
        if self._shape.has_consumption_policy(self._config):
            return Traced(" && ".join(map(_consumption_fits, self._resources())))
        *tests, disk = (f"MY.{name} > 0 && TARGET.Request{name} <= MY.{name}" for name in STANDARD_RESOURCES)
        tests += [
            f"(TARGET.Request{name} =?= undefined || MY.{name} >= TARGET.Request{name})"
            for name in self._shape.custom_resources
        ]
        catalogs = (
            self._config.value("CATALOG_SPACE")
            if behaves(self._config.version, "slots-share-catalogs")
            else Traced()
        )
        if not catalogs.text:
            return Traced(" && ".join((*tests[:2], disk, *tests[2:])))
        before = " && ".join((*tests, "MY.Disk > 0 && (TARGET.RequestDisk - "))
        return Traced.join((Traced(before), catalogs, Traced(") <= MY.Disk")))


def _consumption_fits(resource: str) -> str:
    asked, consumed = (
        f"{amount}{resource} <= MY.{resource}" for amount in ("TARGET.Request", "MY.Consumption")
    )
    return f"ifThenElse(TARGET._cp_orig_Request{resource} =!= undefined, {asked}, {consumed})"
