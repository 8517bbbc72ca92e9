"""Taking keys, and what cannot be encoded, out of whatever a server sends."""

import re
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote

_MARK = "[redacted]"
# Some providers quote the two ends of a key that they reject.
_MASKED_KEY = re.compile(r"(?<![\w-])[\w-]+\*{3,}[\w-]*")


def encodable(text: str) -> str:
    """Return text with split surrogate pairs joined, and lone halves replaced."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        forms = {form for secret in secrets for form in (secret, quote(secret, safe=""))}
        ordered = sorted(forms, key=len, reverse=True)
        # Local servers are given keys such as "EMPTY" or "1". To take those out of a reply
        # would change an answer.
        self._keys = [secret for secret in ordered if not _could_be_ordinary_text(secret)]
        self._words = [secret for secret in ordered if _could_be_ordinary_text(secret)]

    def document(self, value: Any) -> Any:
        """Return parsed JSON with every string in it safe to store and to send again."""
        return _with_each_string(value, self._text)

    def error(self, body: Any) -> Any:
        """Return parsed JSON with every string in it safe to show."""
        return _with_each_string(body, self.message)

    def message(self, text: str) -> str:
        """Return the text as one line without secrets, for the user and the journal."""
        text = self._text(text)
        for word in self._words:
            text = re.sub(rf"(?<![\w.]){re.escape(word)}(?!\w)", _MARK, text)
        return _MASKED_KEY.sub(_MARK, " ".join(text.split()))

    def _text(self, text: str) -> str:
        for key in self._keys:
            text = text.replace(key, _MARK)
        return encodable(text)


def _with_each_string(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, list):
        return [_with_each_string(item, change) for item in value]
    if isinstance(value, dict):
        return {change(name): _with_each_string(item, change) for name, item in value.items()}
    return change(value) if isinstance(value, str) else value


def _could_be_ordinary_text(secret: str) -> bool:
    return len(secret) < (16 if secret.isalpha() or secret.isdigit() else 8)
