"""Joining the chunks of a streamed chat completion into one reply.

The model library would read the stream too, but only in the standard shape: see `chat_repair`.
"""

from typing import Any

from alienbench.core.formats import Json

_TEXTS = ("reasoning", "reasoning_content", "refusal")


class ChatStream:
    def __init__(self) -> None:
        self._top: Json = {}
        self._content: list[Any] = []
        self._texts: dict[str, list[str]] = {name: [] for name in _TEXTS}
        self._calls: list[Json] = []
        self._details: list[Json] = []
        self.finish_reason: Any = None

    def add(self, chunk: Json) -> None:
        # A count of tokens may come once or in every chunk. The last is the total.
        self._top |= {name: value for name, value in chunk.items() if value}
        for choice in (chunk.get("choices") or [])[:1]:
            self._top |= {"usage": choice["usage"]} if choice.get("usage") else {}  # Kimi
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
            self._add_delta(choice.get("delta") or choice.get("message") or {})
        if usage := (chunk.get("x_groq") or {}).get("usage"):
            self._top["usage"] = usage

    def completion(self) -> Json:
        """Return what has come so far, as a reply that was not streamed."""
        message = {name: "".join(pieces) for name, pieces in self._texts.items()} | {
            "content": self._content,
            "tool_calls": self._calls,
            "reasoning_details": self._details,
        }
        return self._top | {"choices": [{"message": message, "finish_reason": self.finish_reason}]}

    def _add_delta(self, delta: Json) -> None:
        if content := delta.get("content"):
            self._content += content if isinstance(content, list) else [content]
        for name, pieces in self._texts.items():
            if isinstance(piece := delta.get(name), str):
                pieces.append(piece)
        for call in delta.get("tool_calls") or []:
            self._add_to_call(call)
        if function := delta.get("function_call"):
            self._add_to_call({"index": 0, "function": function})
        for detail in delta.get("reasoning_details") or []:
            self._add_to_detail(detail)

    def _add_to_call(self, piece: Json) -> None:
        """Add a fragment to its tool call.

        Some servers give every call the index 0, or none. Then an id or a name begins a new call.
        """
        function, index, call_id = piece.get("function") or {}, piece.get("index"), piece.get("id")
        call = next((c for c in reversed(self._calls) if index in (None, c["index"])), None)
        is_another = call is None or (
            function.get("name")
            and call["function"]["name"]
            and (call_id != call["id"] if call_id else index is None)
        )
        if call is None or is_another:
            call = {"index": index, "id": None, "function": {"name": "", "arguments": ""}}
            self._calls.append(call)
        call["id"] = call["id"] or call_id
        call["extra_content"] = piece.get("extra_content") or call.get("extra_content")
        whole, arguments = call["function"], function.get("arguments") or ""
        whole["name"] = whole["name"] or function.get("name")
        is_text = isinstance(arguments, str) and isinstance(whole["arguments"], str)
        whole["arguments"] = whole["arguments"] + arguments if is_text else arguments

    def _add_to_detail(self, piece: Json) -> None:
        """Add a fragment to its OpenRouter reasoning block. The signature comes with the last."""
        last = self._details[-1] if self._details else {}
        is_same = all(last.get(name) == piece.get(name) for name in ("type", "index"))
        if not is_same or last.get("signature") or "data" in last:
            self._details.append(dict(piece))
            return
        for name, value in piece.items():
            if value:
                last[name] = (
                    (last.get(name) or "") + value if name in ("text", "summary") else value
                )
