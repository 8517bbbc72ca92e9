"""OpenAI's chat completions, as an ordinary server such as vLLM or llama.cpp speaks them."""

import json

from alienbench.protocol.prompts import EXAM
from support.loopback.server import Reply, Request, Server, pieces


def text_of(message: dict) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n\n".join(c.get("text", ".") for c in content)


def last_text(body: dict) -> str:
    return text_of(body["messages"][-1])


def is_exam(body: dict) -> bool:
    """In every tool mode."""
    return any(EXAM in text_of(m) for m in reversed(body["messages"]) if m["role"] == "user")


def as_json_text(arguments) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


class ChatServer(Server):
    base_path = "/v1"

    def encode(self, reply: Reply, body: dict, input_tokens: int) -> dict:
        message = {"role": "assistant", "content": reply.text}
        if reply.reasoning:
            message |= self.reasoning_fields(reply.reasoning)
        if reply.calls:
            message["tool_calls"] = [
                {
                    "id": self.new_id("call_") if call.id is None else call.id,
                    "type": "function",
                    "function": {"name": call.name, "arguments": as_json_text(call.arguments)},
                }
                for call in reply.calls
            ]
        finish = reply.finish or ("tool_calls" if reply.calls else "stop")
        return {
            "id": self.new_id("chatcmpl-"),
            "object": "chat.completion",
            "created": 1_790_000_000,
            "model": body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": {
                "prompt_tokens": input_tokens,
                "completion_tokens": reply.output_tokens,
                "total_tokens": input_tokens + reply.output_tokens,
                "prompt_tokens_details": {"cached_tokens": reply.cached_tokens},
            },
        }

    def events(self, document: dict, body: dict) -> list:
        (choice,) = document["choices"]
        message = choice["message"]
        deltas = [{"role": "assistant"}]
        for name in ("reasoning_content", "reasoning"):
            deltas += [{name: piece} for piece in pieces(message.get(name, ""))]
        for detail in message.get("reasoning_details", []):
            unsigned = {name: detail[name] for name in ("type", "format", "index")}
            parts = [
                *({"text": p} for p in pieces(detail["text"])),
                {"signature": detail["signature"]},
            ]
            deltas += [{"reasoning_details": [unsigned | part]} for part in parts]
        deltas += [{"content": piece} for piece in pieces(message["content"] or "")]
        for index, call in enumerate(message.get("tool_calls", [])):
            function = call["function"]
            parts = [call | {"function": function | {"arguments": ""}}]
            parts += [{"function": {"arguments": piece}} for piece in pieces(function["arguments"])]
            deltas += [{"tool_calls": [part | {"index": index}]} for part in parts]
        ending = {name: value for name, value in choice.items() if name != "message"}
        choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
        top = {name: value for name, value in document.items() if name != "usage"}
        top["object"] = "chat.completion.chunk"
        chunks = [top | {"choices": [each]} for each in [*choices, ending | {"delta": {}}]]
        if body.get("stream_options", {}).get("include_usage"):
            chunks.append(top | {"choices": [], "usage": document["usage"]})
        return [*chunks, "[DONE]"]

    def reasoning_fields(self, reasoning: str) -> dict:
        return {"reasoning_content": reasoning}

    def objection(self, request: Request, body: dict) -> str | None:
        if not request.path.partition("?")[0].endswith("/v1/chat/completions"):
            return f"nothing is served at {request.path}"
        if "tool_choice" in body and not body.get("tools"):
            return "tool_choice is only allowed when tools are specified"
        awaited: list[str] = []
        for message in body["messages"]:
            if message["role"] == "tool":
                if message["tool_call_id"] not in awaited:
                    return "a tool message must answer a preceding tool call"
                awaited.remove(message["tool_call_id"])
                continue
            if awaited:
                return "every tool call must be followed by its tool message"
            calls = message.get("tool_calls", [])
            if not calls and not text_of(message).strip():
                return "a message must have content or tool calls"
            awaited = [call["id"] for call in calls]
            if len(set(awaited)) < len(awaited) or not all(awaited):
                return "tool calls must have ids that differ"
            if not all(_is_object(call["function"]["arguments"]) for call in calls):
                return "the arguments of a tool call must be a JSON object"
        return None


def _is_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except ValueError:
        return False
