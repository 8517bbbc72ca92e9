"""Taking keys, and what cannot be encoded, out of whatever a server sends."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

_MARK = "[redacted]"
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
# Some providers quote the two ends of a key that they reject.
_MASKED_KEY = re.compile(r"(?<![\w-])[\w-]+\*{3,}[\w-]*")


def encodable(text: str) -> str:
    """JSON can hold half a surrogate pair, but no request can send it back."""
    return text if text.isascii() else _HALF_A_PAIR.sub("\ufffd", text)


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        forms = {form for secret in secrets for form in (secret, quote(secret, safe=""))}
        ordered = sorted(forms, key=len, reverse=True)
        # Local servers are given keys such as "EMPTY" or "1". To take those out of a reply
        # would change an answer.
        self._keys = [secret for secret in ordered if not _could_be_ordinary_text(secret)]
        self._words = [secret for secret in ordered if _could_be_ordinary_text(secret)]

    def document(self, value: Any) -> Any:
        """Parsed JSON, with every string in it safe to store and to send again."""
        if isinstance(value, str):
            for key in self._keys:
                value = value.replace(key, _MARK)
            return encodable(value)
        if isinstance(value, list):
            return [self.document(item) for item in value]
        if isinstance(value, dict):
            return {self.document(name): self.document(item) for name, item in value.items()}
        return value

    def message(self, text: str) -> str:
        """One line for the user and the journal."""
        text = self.document(text)
        for word in self._words:
            text = re.sub(rf"(?<![\w.]){re.escape(word)}(?!\w)", _MARK, text)
        return _MASKED_KEY.sub(_MARK, " ".join(text.split()))


def _could_be_ordinary_text(secret: str) -> bool:
    return len(secret) < (16 if secret.isalpha() or secret.isdigit() else 8)
