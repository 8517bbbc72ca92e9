"""How to get an optional part, for the way in which this copy was installed."""

import json
from importlib.metadata import PackageNotFoundError, distribution


def needs_extra(user: str, extra: str) -> str:
    """Return a message that says how to install an extra.

    The package is in no index, so a command with its bare name could fetch a stranger's.
    """
    if source := _source():
        command = f'run pip install "alienbench[{extra}] @ {source}"'
    else:
        command = f'in your clone of alienbench, run pip install ".[{extra}]"'
    return f"{user} needs the {extra} extra: {command}"


def _source() -> str | None:
    """Return the wheel or the commit that the installer recorded (PEP 610), or None for a clone."""
    try:
        origin = json.loads(distribution("alienbench").read_text("direct_url.json") or "{}")
    except PackageNotFoundError:
        return None
    if commit := origin.get("vcs_info"):
        return f"{commit['vcs']}+{origin['url']}@{commit['commit_id']}"
    return str(origin["url"]) if "archive_info" in origin else None
