"""Which schedd receives a site's routed jobs."""

from __future__ import annotations

from condorlint.catalog.jobs import GRID
from condorlint.model.scripts.router import route_table, router_config, router_evaluator
from condorlint.pool.delivery import Courier, Destination
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.submit.schedd import SubmitPolicy
from condorlint.project.site import Site, per_site
from condorlint.source.errors import InputError

_ADDRESS = ("NAME", "POOL", "ADDRESS_FILE", "JOB_QUEUE_LOG", "SPOOL")


def courier_for(site: Site) -> Courier:
    """`site` runs the router."""
    return Courier(destination_of(site), router_evaluator(site), site.now)


def receiving_site(site: Site) -> Site | None:
    """Return the site whose schedd gets the routed jobs; None if that is another one, and not declared."""
    if site.routes_to is not None:
        return site.routes_to
    config = router_config(site)
    ends = [[config.value(f"JOB_ROUTER_SCHEDD{end}_{part}").text for part in _ADDRESS] for end in (1, 2)]
    # The package that lets a CE route to an HTCondor pool sends all routed jobs to that pool's schedd.
    feeds_a_pool = site.is_ce and any(route.universe.value != GRID for route in route_table(site).routes)
    return None if feeds_a_pool or (any(ends[1]) and ends[1] != ends[0]) else site.host_of("SCHEDD")


@per_site
def destination_of(site: Site) -> Destination:
    receiver = receiving_site(site)
    if receiver is None:
        return Destination(None, None, address=router_config(site).value("JOB_ROUTER_SCHEDD2_NAME").text)
    try:
        config = receiver.config_as("SCHEDD")
        config.require_loadable()
        return Destination(
            receiver.name, SubmitPolicy(config, evaluator_for(config, site.now)), receiver is site
        )
    except InputError as error:  # The routes can be explained all the same.
        return Destination(receiver.name, None, receiver is site, fault=str(error))
