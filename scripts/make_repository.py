"""A large repository in which a few files are HTCondor configuration, and a fifth are YAML and scripts."""

from __future__ import annotations

from pathlib import Path

FILES_IN_A_FOLDER = 20
REPEATS = 12  # of each text, which gives files of 1 to 2 KB

_YAML = """- name: Set up service {0}
  copy:
    dest: /etc/service{0}/app.conf
    content: |
      LOG_LEVEL = {{{{ level }}}}
      WORKERS_{0} = 4
"""
_SCRIPT = """DATA_DIR_{0}=/srv/data{0}
cat > "$DATA_DIR_{0}/settings" <<EOF
MAX_RETRIES=3
EOF
echo "started {0}" >> /var/log/app.log
"""
_CODE = (
    "def handler_{0}(request):\n    result = request.get('item_{0}')\n    return result or DEFAULT_VALUE\n\n"
)
_PROSE = "Part {0} says how the service is set up, and whom to ask when it does not start.\n\n"
_SETTINGS = "option_{0} = on\ncache_size = 512\nlisten_address = 0.0.0.0\n"
# Of twenty files, four are YAML and scripts, and three have names that say nothing.
_KINDS = [
    *[(".yml", "---\n", _YAML), (".sh", "#!/bin/bash\n", _SCRIPT)] * 2,
    (".conf", "", _SETTINGS),
    (".txt", "", _PROSE),
    ("", "", _PROSE),
    *[(".py", "", _CODE)] * 8,
    *[(".md", "", _PROSE)] * 3,
    *[(".json", "", '{{"item": {0}}}\n')] * 2,
]


def make_repository(top: Path, count: int) -> None:
    for number in range(count):
        folder = top / f"team{number // 1000}" / f"part{number // FILES_IN_A_FOLDER}"
        folder.mkdir(parents=True, exist_ok=True)
        extension, start, text = _KINDS[number % len(_KINDS)]
        (folder / f"file{number}{extension}").write_text(start + text.format(number) * REPEATS)
    (top / "config.d").mkdir()
    (top / "config.d/10-pool.conf").write_text("use ROLE : Execute\nCONDOR_HOST = cm.example.org\n")
