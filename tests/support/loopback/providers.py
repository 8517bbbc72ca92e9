"""The hosted providers' wire formats. Each signs its reasoning, and refuses it if it is altered.

tests/agents/model/test_providers.py validates these replies against the SDKs' own types.
"""

import base64
import hashlib
import json

from support.loopback.chat import ChatServer, as_json_text
from support.loopback.server import HttpError, Reply, Request, Server, pieces


def signature(reasoning: str) -> str:
    """Base64 of bytes that are not text, with both of the characters that alphabets differ in."""
    return base64.b64encode(b"\xfb\xff\xfe" + hashlib.sha256(reasoning.encode()).digest()).decode()


class OpenRouterServer(ChatServer):
    base_path = "/api/v1"
    COST = 0.00125

    def encode(self, reply: Reply, body: dict, input_tokens: int) -> dict:
        document = super().encode(reply, body, input_tokens) | {"provider": "Anthropic"}
        document["choices"][0]["native_finish_reason"] = "end_turn"
        document["usage"]["cost"] = self.COST
        return document

    def encode_error(self, error: HttpError) -> dict:
        return {"error": {"code": error.status, "message": error.message}}

    def reasoning_fields(self, reasoning: str) -> dict:
        detail = {
            "type": "reasoning.text",
            "text": reasoning,
            "signature": signature(reasoning),
            "format": "anthropic-claude-v1",
            "index": 0,
        }
        return {"reasoning": reasoning, "reasoning_details": [detail]}

    def objection(self, request: Request, body: dict) -> str | None:
        details = [d for message in body["messages"] for d in message.get("reasoning_details", [])]
        if any(detail.get("signature") != signature(detail["text"]) for detail in details):
            return "invalid signature in a block of reasoning"
        return super().objection(request, body)


class ResponsesServer(Server):
    base_path = "/v1"

    def encode(self, reply: Reply, body: dict, input_tokens: int) -> dict:
        output = []
        if reply.reasoning:
            summary = [{"type": "summary_text", "text": reply.reasoning}]
            output.append({"type": "reasoning", "id": self.new_id("rs_"), "summary": summary})
            if "reasoning.encrypted_content" in body.get("include", []):
                output[0]["encrypted_content"] = signature(reply.reasoning)
        if reply.text is not None:
            content = [{"type": "output_text", "text": reply.text, "annotations": []}]
            message = {"type": "message", "role": "assistant", "status": "completed"}
            output.append(message | {"id": self.new_id("msg_"), "content": content})
        output += [
            {
                "type": "function_call",
                "id": self.new_id("fc_"),
                "call_id": self.new_id("call_") if call.id is None else call.id,
                "name": call.name,
                "arguments": as_json_text(call.arguments),
            }
            for call in reply.calls
        ]
        return {
            "id": self.new_id("resp_"),
            "object": "response",
            "created_at": 1_790_000_000,
            "model": body["model"],
            "status": "incomplete" if reply.finish else "completed",
            "incomplete_details": reply.finish and {"reason": reply.finish},
            "error": None,
            "output": output,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "usage": {
                "input_tokens": input_tokens,
                "input_tokens_details": {
                    "cached_tokens": reply.cached_tokens,
                    "cache_write_tokens": 0,
                },
                "output_tokens": reply.output_tokens,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": input_tokens + reply.output_tokens,
            },
        }

    def events(self, document: dict, body: dict) -> list:
        begun = document | {"status": "in_progress", "output": [], "usage": None}
        events = [("created", {"response": begun | {"incomplete_details": None}})]
        for index, item in enumerate(document["output"]):
            place = {"output_index": index, "item_id": item["id"]}
            if item["type"] == "reasoning":
                empty, place = {"summary": []}, place | {"summary_index": 0}
                (part,) = item["summary"]
                inner = [
                    ("reasoning_summary_part.added", {"part": part | {"text": ""}}),
                    ("reasoning_summary_text.delta", {"delta": part["text"]}),
                ]
            elif item["type"] == "message":
                empty, place = {"content": []}, place | {"content_index": 0}
                (part,) = item["content"]
                inner = [
                    ("content_part.added", {"part": part | {"text": ""}}),
                    *(
                        ("output_text.delta", {"delta": p, "logprobs": []})
                        for p in pieces(part["text"])
                    ),
                ]
            else:
                empty, name = {"arguments": ""}, "function_call_arguments.delta"
                inner = [(name, {"delta": piece}) for piece in pieces(item["arguments"])]
            events.append(("output_item.added", {"output_index": index, "item": item | empty}))
            events += [(name, place | fields) for name, fields in inner]
            events.append(("output_item.done", {"output_index": index, "item": item}))
        events.append((document["status"], {"response": document}))
        return [
            {"type": f"response.{name}", "sequence_number": number} | fields
            for number, (name, fields) in enumerate(events)
        ]

    def objection(self, request: Request, body: dict) -> str | None:
        if not request.path.endswith("/v1/responses"):
            return f"nothing is served at {request.path}"
        if body.get("previous_response_id") or body.get("conversation"):
            return "this server keeps nothing"
        items = body["input"]
        for item, following in zip(items, [*items[1:], {}], strict=True):
            if item.get("type") == "reasoning":
                if item.get("encrypted_content") != signature(item["summary"][0]["text"]):
                    return "items are not persisted when store is false"
                if not following.get("id"):
                    return "an item of reasoning was provided without its required following item"
        calls, outputs = (
            [item["call_id"] for item in items if item.get("type") == kind]
            for kind in ("function_call", "function_call_output")
        )
        return None if calls == outputs else "no tool output found for a function call"


class AnthropicServer(Server):
    def encode(self, reply: Reply, body: dict, input_tokens: int) -> dict:
        content = []
        if thought := reply.reasoning:
            content.append(
                {"type": "thinking", "thinking": thought, "signature": signature(thought)}
            )
        if reply.text is not None:
            content.append({"type": "text", "text": reply.text})
        content += [
            {
                "type": "tool_use",
                "id": self.new_id("toolu_") if call.id is None else call.id,
                "name": call.name,
                "input": call.arguments,
            }
            for call in reply.calls
        ]
        return {
            "id": self.new_id("msg_"),
            "type": "message",
            "role": "assistant",
            "model": body.get("model", "claude"),
            "content": content,
            "stop_reason": reply.finish or ("tool_use" if reply.calls else "end_turn"),
            "stop_sequence": None,
            "usage": {
                "input_tokens": input_tokens - reply.cached_tokens,
                "cache_read_input_tokens": reply.cached_tokens,
                "cache_creation_input_tokens": 0,
                "output_tokens": reply.output_tokens,
            },
        }

    def events(self, document: dict, body: dict) -> list:
        usage = document["usage"]
        begun = {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
        events = [{"type": "message_start", "message": document | begun}, {"type": "ping"}]
        for index, block in enumerate(document["content"]):
            if block["type"] == "tool_use":
                empty = {"input": {}}
                parts = [("input_json", "partial_json", json.dumps(block["input"]))]
            else:
                empty = {name: "" for name in block if name != "type"}
                parts = [(name, name, block[name]) for name in empty]
            events.append(
                {"type": "content_block_start", "index": index, "content_block": block | empty}
            )
            events += [
                {
                    "type": "content_block_delta",
                    "index": index,
                    "delta": {"type": f"{kind}_delta", name: piece},
                }
                for kind, name, text in parts
                for piece in ([text] if kind == "signature" else pieces(text))
            ]
            events.append({"type": "content_block_stop", "index": index})
        delta = {"stop_reason": document["stop_reason"], "stop_sequence": None}
        ending = {"delta": delta, "usage": {"output_tokens": usage["output_tokens"]}}
        return [*events, {"type": "message_delta"} | ending, {"type": "message_stop"}]

    def is_served(self, request: Request) -> bool:
        return request.path.partition("?")[0] == "/v1/messages"

    def encode_error(self, error: HttpError) -> dict:
        return {"type": "error", "error": {"type": error.code or "error", "message": error.message}}

    def objection(self, request: Request, body: dict) -> str | None:
        if not self.is_served(request):
            return f"nothing is served at {request.path}"
        if json.dumps(body).count('"cache_control"') > 4:
            return "a maximum of 4 blocks with cache_control may be provided"
        awaited: list[str] = []
        for message in body["messages"]:
            blocks = message["content"]
            if not blocks or blocks[-1]["type"] == "thinking":
                return "a message must have content, and cannot end with its reasoning"
            if [block.get("tool_use_id") for block in blocks[: len(awaited)]] != awaited:
                return "tool_use ids were found without tool_result blocks immediately after"
            awaited = [block["id"] for block in blocks if block["type"] == "tool_use"]
            for block in blocks:
                if block["type"] == "text" and not block["text"].strip():
                    return "text content blocks must contain non-whitespace text"
                if "thinking" in block and block["signature"] != signature(block["thinking"]):
                    return "invalid signature in a block of reasoning"
        return None


class GoogleServer(Server):
    def encode(self, reply: Reply, body: dict, input_tokens: int) -> dict:
        said = [] if reply.text is None else [{"text": reply.text}]
        calls = [{"functionCall": {"name": c.name, "args": c.arguments}} for c in reply.calls]
        thoughts = [{"text": reply.reasoning, "thought": True}] if reply.reasoning else []
        if reply.reasoning and (calls or said):
            (calls or said)[0]["thoughtSignature"] = signature(reply.reasoning)
        content = {"role": "model", "parts": thoughts + said + calls}
        return {
            "responseId": self.new_id("r"),
            "candidates": [{"content": content, "finishReason": reply.finish or "STOP"}],
            "usageMetadata": {
                "promptTokenCount": input_tokens,
                "cachedContentTokenCount": reply.cached_tokens,
                "candidatesTokenCount": reply.output_tokens - reply.output_tokens // 2,
                "thoughtsTokenCount": reply.output_tokens // 2,
                "totalTokenCount": input_tokens + reply.output_tokens,
            },
        }

    def wants_stream(self, request: Request) -> bool:
        return ":streamGenerateContent" in request.path

    def events(self, document: dict, body: dict) -> list:
        """A chunk for each part. Only the last has a finish reason, and the full counts."""
        (candidate,) = document["candidates"]
        *first, last = [[part] for part in candidate["content"]["parts"]] or [[]]
        read = {"promptTokenCount": document["usageMetadata"]["promptTokenCount"]}
        chunks = [
            {"candidates": [{"content": {"role": "model", "parts": parts}}], "usageMetadata": read}
            for parts in first
        ]
        ending = candidate | {"content": {"role": "model", "parts": last}}
        return [*chunks, document | {"candidates": [ending]}]

    def is_served(self, request: Request) -> bool:
        return request.path.startswith("/v1beta/models/")

    def encode_error(self, error: HttpError) -> dict:
        return {"error": {"code": error.status, "message": error.message, "status": error.code}}

    def objection(self, request: Request, body: dict) -> str | None:
        if not self.is_served(request):
            return f"nothing is served at {request.path}"
        awaited = 0
        for content in body["contents"]:
            parts = content.get("parts")
            if not parts:
                return "contents.parts must not be empty"
            if sum("functionResponse" in part for part in parts) != awaited:
                return "function responses must match the function calls of the turn before"
            awaited = sum("functionCall" in part for part in parts)
            thought = next((part["text"] for part in parts if part.get("thought")), None)
            # Protobuf's JSON takes either alphabet of base64.
            signed = [
                part.get("thoughtSignature", "").replace("-", "+").replace("_", "/")
                for part in parts
            ]
            if thought and awaited and signature(thought) not in signed:
                return "function call is missing a thought_signature"
        return None
