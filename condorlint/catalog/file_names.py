"""The usual names of a host's configuration files, their order, and the knobs that name its maps."""

from __future__ import annotations

import os
from enum import IntEnum

ROOT_NAME = "condor_config"
LOCAL_NAME = "condor_config.local"
DROP_IN_FOLDER = "config.d"
HOMES = ("/etc/condor", "/etc/condor-ce")
CE_DEFAULTS_FOLDER = "/usr/share/condor-ce/config.d"


class LoadStage(IntEnum):
    ROOT = 0
    DROP_IN = 1  # in LOCAL_CONFIG_DIR
    NAMED = 2  # Any other file beside the root is read only if a knob or an `include` names it.
    LOCAL = 3


def load_stage(path: str) -> LoadStage:
    """Return when a host with the packaged root reads the file at `path`. A strange one is a drop-in."""
    folder, name = os.path.split(path)
    if folder.endswith(DROP_IN_FOLDER):
        return LoadStage.DROP_IN  # whatever its name
    if name in (ROOT_NAME, LOCAL_NAME):
        return LoadStage.ROOT if name == ROOT_NAME else LoadStage.LOCAL
    return LoadStage.NAMED if folder in HOMES else LoadStage.DROP_IN


def load_position(path: str) -> tuple[LoadStage, bytes]:
    """Return a key that sorts the files of one host into the order in which they are read."""
    return load_stage(path), os.path.basename(path).encode("utf-8", "replace")


# The knobs that give maps. A user map's name follows the last two.
CERTIFICATE_MAP = "CERTIFICATE_MAPFILE"
USER_MAP_FILE, USER_MAP_DATA = "CLASSAD_USER_MAPFILE_", "CLASSAD_USER_MAPDATA_"
