"""Templates with their variables, for tests."""

from condorlint.config.options import Purpose
from condorlint.project.request import Request
from condorlint.project.workspace import Workspace
from condorlint.source.holes import hole_ranges
from condorlint.source.local_disk import LocalDisk
from tests.loading import write_files

TEMPLATE = "templates/50-site.conf.j2"
SETTINGS = '[site.host]\nconfig = ["templates"]\nvars = ["vars.yml"]\n'


def repository_of(template, variables="", **others):
    return {".condorlint.toml": SETTINGS, TEMPLATE: template, "vars.yml": variables, **others}


def filled(folder, template, variables="", others=(), names=("vars.yml",)):
    """The configuration that one template gives."""
    write_files(folder, {TEMPLATE: template, names[0]: variables, **dict(others)})
    request = Request(Purpose.CHECK, LocalDisk(folder), (TEMPLATE,), vars=names)
    return Workspace(request).one_site().config


def shown(text):
    for start, end in reversed(hole_ranges(text)):
        text = text[:start] + "?" + text[end:]
    return text


def written(config):
    """Each assignment, with `?` for a hole, and after the name if it may not be printed."""
    assert config.problems == []
    return [
        f"{each.name}{'?' * (each.taken is None)}={shown(each.written.text)}"
        for each in config.definitions
        if each.statement is not None
    ]


def place_of(span):
    return span.path, span.line, span.column, span.text
