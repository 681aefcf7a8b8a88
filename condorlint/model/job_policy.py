"""The job policy of a site's pool, loaded as its daemons load it."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.config.configuration import Config
from condorlint.pool.policy.claims import ClaimFinder
from condorlint.pool.policy.periodic import PeriodicPolicy
from condorlint.pool.policy.timeline import PoolPolicy
from condorlint.pool.startd.slots import Slot
from condorlint.project.site import Site
from condorlint.source.clock import moment

DEFAULT_HORIZON = 30 * 86_400


def queue_configs(site: Site) -> tuple[Config, Config]:
    """Return what the schedd and its shadows read. A site that runs no schedd takes its pool's."""
    host = site.host_of("SCHEDD")
    return host.config_as("SCHEDD"), host.config_as("SHADOW")


def pool_policy(
    site: Site, horizon: int = DEFAULT_HORIZON, slots: Sequence[Slot] | None = None
) -> PoolPolicy:
    """Without `slots`, the startd's policy is left out."""
    now = moment(site.now)
    schedd, shadow = queue_configs(site)
    claims = None if slots is None else ClaimFinder(slots, site.config_of("STARTD"), now)
    return PoolPolicy(
        PeriodicPolicy(schedd, "schedd", now), PeriodicPolicy(shadow, "shadow", now), claims, now, horizon
    )
