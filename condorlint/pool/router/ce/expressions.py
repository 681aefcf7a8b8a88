"""The expressions that a CE leaves in a routed job, for the batch system to evaluate.

Each has the value of the package's own while the job waits. Their text is condorlint's.
"""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.ce import setting_of
from condorlint.catalog.version import Version
from condorlint.config.ce_package import package_hole
from condorlint.pool.router.ce.reading import SECONDS_PER_MINUTE

# These are strings, so that a file of routed ads can be read again.
FOR_A_RUNNING_JOB = f'"{package_hole("value for a running job")}"'
HOLD_MESSAGE = f'"{package_hole("message for a held job")}"'
SLOT_HAS_NO_SPARE_GPU = "(TARGET.Gpus ?: 0) <= (RequestGpus ?: 0)"
HAS_STARTED = "JobStatus isnt 5 && JobStatus isnt 1"
SHORT_JOB_SUBCODE = "42"
MARK = "CondorCE"  # an attribute of every job that a CE routes


class NodeResource(NamedTuple):
    """Something of which a whole-node job takes all that its slot has."""

    name: str
    percent: int = 100
    may_be_absent: bool = False  # A slot with none of it leaves the request as it is.

    @property
    def request(self) -> str:
        return f"Request{self.name}"

    @property
    def original(self) -> str:
        """The attribute that keeps what the job would otherwise have asked for."""
        return f"Original{self.name}"

    def share(self, scope: str) -> str:
        total = f"{scope}Total{self.name}"
        return total if self.percent == 100 else f"{total} * {self.percent} / 100"

    def whole_slot(self, scope: str, *conditions: str) -> str:
        """Return the request for the slot's share, or for the original amount if there is no such slot."""
        total = f"{scope}Total{self.name}"
        is_offered = f"({total} ?: 0) > 0" if self.may_be_absent else f"{total} isnt undefined"
        return choice(" && ".join((*conditions, is_offered)), self.share(scope), self.original)

    def bookkeeping(self) -> dict[str, str]:
        """Return the attributes in which the package notes what the job got from its slot."""
        noted = {
            f"Job{self.name}": while_waiting(self.original),
            f"JOB_GLIDEIN_{self.name}": FOR_A_RUNNING_JOB,
        }
        if self.percent == 100:
            noted[f"Glidein{self.name}IsGood"] = FOR_A_RUNNING_JOB
        return noted


CPUS, GPUS, MEMORY = (
    NodeResource("Cpus"),
    NodeResource("GPUs", may_be_absent=True),
    NodeResource("Memory", 95),
)


def choice(condition: str, if_true: str, otherwise: str) -> str:
    return f"ifThenElse({condition}, {if_true}, {otherwise})"


def while_waiting(value: str) -> str:
    return choice(HAS_STARTED, FOR_A_RUNNING_JOB, value)


def ended_too_soon(version: Version) -> str:
    """Return the test for a job that has run for less than its shortest wall time."""
    return f"{setting_of('OnExitHold', version).name} * {SECONDS_PER_MINUTE} > RemoteWallClockTime"
