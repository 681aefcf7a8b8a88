"""Telling the package's transforms from the site's own."""

from __future__ import annotations

from condorlint.catalog import ce
from condorlint.catalog.version import Version
from condorlint.classad.parser import parse
from condorlint.config.ce_package import transform_text
from condorlint.config.configuration import Config
from condorlint.config.knobs import PACKAGE_SPAN
from condorlint.config.unknowns import NAME_THE_BACK_END
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.traced import Traced
from condorlint.transform.statements import Transform, UnknownLine, variables_in


def modelled_stock(transform: Transform, version: Version) -> ce.StockTransform | None:
    """Return the stock transform that the model stands for in `transform`, which a site may extend."""
    stock = ce.stock_transforms(version).get(transform.name.lower())
    lines = (each.line.text for each in transform.statements if isinstance(each, UnknownLine))
    return stock if stock is not None and transform_text(stock.name) in lines else None


def with_stock_condition(transform: Transform, version: Version) -> Transform:
    """Return `transform` with the REQUIREMENTS that the package gives it, unless the site has its own."""
    stock = modelled_stock(transform, version)
    if stock is None or stock.needs is None or transform.requirements is not None:
        return transform
    name = stock.needs.lstrip("!")
    text = f"isUndefined({name})" if stock.needs.startswith("!") else f"!isUndefined({name})"
    return transform._replace(requirements=Traced.at(PACKAGE_SPAN, text), condition=parse(text, version))


def variables_of(transform: Transform, version: Version) -> dict[str, str]:
    """Return the variables that a transform sets, by their upper-case form, with those of the model."""
    found, stock = variables_in(transform.statements), modelled_stock(transform, version)
    if stock is not None and stock.name == "WholeNode":
        found[ce.WHOLE_NODE_VARIABLE.upper()] = ce.WHOLE_NODE_VARIABLE
    return found


def certainty_of_origin(route: Transform, config: Config) -> Certainty:
    """Return a doubt if a route is that of a batch-system package which the site only seems to have."""
    install = config.options.ce
    if install is None or not install.back_end_is_guess or route.span.path != PACKAGE_SPAN.path:
        return CERTAIN
    text = f"the package that brings HTCondor-CE's route {route.name} being installed"
    return Certainty.of([Doubt(DoubtKind.UNKNOWN_VALUE, text, None, NAME_THE_BACK_END)])
