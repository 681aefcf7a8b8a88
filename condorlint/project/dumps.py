"""Sites that start from a dump."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.catalog.version import nearest_known
from condorlint.config.dumps import dump_in
from condorlint.config.loading import FileToLoad
from condorlint.config.templating.languages import template_language
from condorlint.project.request import Request


def for_dump(request: Request, entries: Sequence[FileToLoad], notices: list[str]) -> Request:
    """Return `request` with the version that the site's dump states, unless the user chose one.

    Add to `notices` what the dump cannot show.
    """
    file = next((entry.file for entry in entries if not entry.is_base), None)
    dump = None if file is None else dump_in(file)
    if file is None or dump is None or template_language(file):
        return request
    found = []
    if dump.lost_scripts:
        names = ", ".join(dump.lost_scripts)
        found.append(f"{file.path} was made with -expand, which spoils {names}; they are taken as unknown")
    if request.version is None and dump.stated_version is not None:
        request = request._replace(version=nearest_known(dump.stated_version))
        if request.version != dump.stated_version:
            stated = f"HTCondor {dump.stated_version}, which condorlint does not know"
            found.append(f"{file.path} is from {stated}; it is read as {request.version}")
    notices += [each for each in found if each not in notices]
    return request
