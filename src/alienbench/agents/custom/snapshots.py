"""An instance of a user's class as JSON: a pickle, which is loaded only if this user made it.

Loading a pickle runs code, and a run's folder may come from anyone. So each is signed with a key
in the user's home.
"""

import base64
import hmac
import os
import pickle
import secrets
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Self

import cloudpickle

from alienbench.agents.custom.agent import MOST_STATE_BYTES
from alienbench.agents.custom.secrets import secret_in
from alienbench.core import trust
from alienbench.core.errors import described

_ADVICE = "keep that in the module, or leave it out with __getstate__"


class SnapshotError(Exception):
    """The message completes "The state of the agent ..."."""


@dataclass(frozen=True)
class Snapshots:
    """Saves and loads instances. A worker is sent this, so that it shares the key."""

    key: bytes = field(repr=False)
    trusts_all: bool

    @classmethod
    def of_this_user(cls) -> Self:
        return cls(_users_key(), trust.is_trusting())

    def save(self, instance: object) -> dict[str, Any]:
        try:
            data = cloudpickle.dumps(instance)
        except Exception as error:
            cause = f"{_culprit(instance)} cannot be pickled ({described(error)})"
            raise SnapshotError(f"cannot be copied, since {cause}: {_ADVICE}") from None
        if len(data) > MOST_STATE_BYTES:
            raise SnapshotError(f"has more than {MOST_STATE_BYTES:,} bytes: {_ADVICE}")
        if variable := secret_in(data):
            raise SnapshotError(f"holds {variable}, which the journal would keep: {_ADVICE}")
        text = base64.b64encode(zlib.compress(data)).decode("ascii")
        return {"version": 1, "pickle": text, "signature": self._signature(text)}

    def load(self, state: Any) -> Any:
        try:
            text = state["pickle"]
            if self.trusts_all or hmac.compare_digest(state["signature"], self._signature(text)):
                return pickle.loads(zlib.decompress(base64.b64decode(text)))
        except Exception as error:
            raise SnapshotError(f"cannot be restored: {described(error)}") from None
        raise SnapshotError(
            "was saved by another user or machine, or has been changed, and loading it can run "
            f"any code. If you trust this run's folder, {trust.HOW_TO_TRUST}"
        )

    def _signature(self, text: str) -> str:
        return hmac.digest(self.key, text.encode("ascii"), "sha256").hex()


def _culprit(instance: object) -> str:
    for name, value in getattr(instance, "__dict__", {}).items():
        try:
            cloudpickle.dumps(value)
        except Exception:
            return f"self.{name}"
    return "it"


def _users_key() -> bytes:
    """Return the key, and make it on first use. With no home to write to, it lasts one command."""
    key = secrets.token_bytes(32)
    with suppress(OSError, RuntimeError):
        home = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        if not (path := home / "alienbench" / "state-key-1").exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # A link, so that of two first runs both get the same whole key.
            with (
                NamedTemporaryFile(dir=path.parent, buffering=0) as file,
                suppress(FileExistsError),
            ):
                file.write(key)
                os.link(file.name, path)
        key = path.read_bytes() or key
    return key
