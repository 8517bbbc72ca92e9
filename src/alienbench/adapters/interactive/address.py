"""The secret in a served session's address. It is derived from a key in the run's folder."""

import hmac
import json
import secrets

from alienbench.adapters.interactive.session import Session
from alienbench.core.files import read_text, write_text
from alienbench.core.formats import Format

KEY_FILE = "serve-key.json"
_KEY = Format("serve-key", 1)


def secret_of(session: Session) -> str:
    """Return 128 bits that outlast a restart, and that open no other session of the folder."""
    path = session.folder.path / KEY_FILE
    if not path.exists():
        write_text(path, json.dumps(_KEY.stamp() | {"key": secrets.token_hex(32)}) + "\n")
        path.chmod(0o600)
    key = _KEY.parse(read_text(path), path).get("key")
    if not (isinstance(key, str) and key.isascii() and key):
        raise _KEY.damaged(path, "it has no key. Delete it to get a new address")
    return hmac.digest(key.encode(), session.id.encode(), "sha256").hex()[:32]
