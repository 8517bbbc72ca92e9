"""Azure, Bedrock and Vertex, as their references describe them."""

import json
import struct
import zlib
from urllib.parse import parse_qs, urlsplit

from support.loopback.chat import ChatServer
from support.loopback.providers import AnthropicServer, GoogleServer, ResponsesServer, signature
from support.loopback.server import HttpError, Raw, Reply, Request, Server, pieces


class _OnAzure:
    """The v1 API: under /openai/v1, with the key in `api-key` and no api-version."""

    base_path = ""

    def objection(self, request: Request, body: dict) -> str | None:
        if not request.path.startswith("/openai/v1/") or "api-version" in request.path:
            return "resource not found"
        if "api-key" not in request.headers or "authorization" in request.headers:
            return "the key belongs in the header api-key"
        if "max_tokens" in body:
            return "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        return super().objection(request, body)


class AzureServer(_OnAzure, ChatServer):
    def events(self, document: dict, body: dict) -> list:
        filtered = {"id": "", "model": "", "choices": [], "prompt_filter_results": [{}]}
        return [filtered, *super().events(document, body)]


class AzureResponsesServer(_OnAzure, ResponsesServer):
    pass


class _OnVertex:
    """It also stands in for Google's token endpoint, which a service account's file names."""

    TOKEN = "ya29.granted-to-the-service-account"

    def answer(self, request: Request):
        if request.path != "/token":
            return super().answer(request)
        assert parse_qs(request.raw.decode())["assertion"]
        return Raw({"access_token": self.TOKEN, "expires_in": 3600, "token_type": "Bearer"})

    def is_served(self, request: Request) -> bool:
        place = f"/projects/my-project/locations/global/publishers/{self.publisher}/models/"
        is_signed_in = request.headers.get("authorization") == f"Bearer {self.TOKEN}"
        return is_signed_in and place in request.path


class VertexServer(_OnVertex, GoogleServer):
    publisher = "google"


class ClaudeOnVertexServer(_OnVertex, AnthropicServer):
    publisher = "anthropic"

    def objection(self, request: Request, body: dict) -> str | None:
        if "model" in body or "anthropic_version" not in body:
            return "the model belongs in the path, and the version in the body"
        return super().objection(request, body)


class BedrockServer(Server):
    """Converse and ConverseStream."""

    def wants_stream(self, request: Request) -> bool:
        return urlsplit(request.path).path.endswith("/converse-stream")

    def encode(self, reply: Reply, body: dict, input_tokens: int) -> dict:
        content = []
        if thought := reply.reasoning:
            signed = {"text": thought, "signature": signature(thought)}
            content.append({"reasoningContent": {"reasoningText": signed}})
        if reply.text is not None:
            content.append({"text": reply.text})
        for call in reply.calls:
            call_id = self.new_id("tooluse_") if call.id is None else call.id
            use = {"toolUseId": call_id, "name": call.name, "input": call.arguments}
            content.append({"toolUse": use})
        return {
            "output": {"message": {"role": "assistant", "content": content}},
            "stopReason": reply.finish or ("tool_use" if reply.calls else "end_turn"),
            "usage": {
                "inputTokens": input_tokens - reply.cached_tokens,
                "cacheReadInputTokens": reply.cached_tokens,
                "outputTokens": reply.output_tokens,
                "totalTokens": input_tokens + reply.output_tokens,
            },
            "metrics": {"latencyMs": 1},
        }

    def events(self, document: dict, body: dict) -> list:
        events = [("messageStart", {"role": "assistant"})]
        for index, block in enumerate(document["output"]["message"]["content"]):
            place = {"contentBlockIndex": index}
            if use := block.get("toolUse"):
                start = {"toolUse": {"toolUseId": use["toolUseId"], "name": use["name"]}}
                events.append(("contentBlockStart", place | {"start": start}))
                deltas = [{"toolUse": {"input": p}} for p in pieces(json.dumps(use["input"]))]
            elif "text" in block:
                deltas = [{"text": piece} for piece in pieces(block["text"])]
            else:
                signed = block["reasoningContent"]["reasoningText"]
                deltas = [{"reasoningContent": {name: signed[name]}} for name in signed]
            events += [("contentBlockDelta", place | {"delta": delta}) for delta in deltas]
            events.append(("contentBlockStop", place))
        ending = {name: document[name] for name in ("usage", "metrics")}
        return [
            *events,
            ("messageStop", {"stopReason": document["stopReason"]}),
            ("metadata", ending),
        ]

    def stream_of(self, events: list) -> Raw:
        kind = {"content-type": "application/vnd.amazon.eventstream"}
        return Raw(b"".join(_frame(*event) for event in events), headers=kind)

    def error_reply(self, error: HttpError) -> Raw:
        usual = {429: "ThrottlingException", 403: "AccessDeniedException"}
        code = error.code or usual.get(error.status, "ValidationException" * (error.status == 400))
        return Raw({"message": error.message}, error.status, {"x-amzn-errortype": code})

    def objection(self, request: Request, body: dict) -> str | None:
        if not request.headers.get("authorization", "").startswith(("Bearer ", "AWS4-HMAC-SHA256")):
            return "missing authentication token"
        if "none" in body.get("toolConfig", {}).get("toolChoice", {}):
            return "toolChoice is one of auto, any and tool"
        awaited: list[str] = []
        for place, message in enumerate(body["messages"]):
            blocks = message["content"]
            if message["role"] != ("user", "assistant")[place % 2] or not blocks:
                return "a conversation must alternate between user and assistant, with content"
            if [b["toolResult"]["toolUseId"] for b in blocks if "toolResult" in b] != awaited:
                return "expected toolResult blocks for the ids of the turn before"
            awaited = [block["toolUse"]["toolUseId"] for block in blocks if "toolUse" in block]
            if awaited and "toolConfig" not in body:
                return "the toolConfig field must be defined when using toolUse content blocks"
            for block in blocks:
                if not block.get("text", ".").strip():
                    return "the text field in a ContentBlock is blank"
                signed = block.get("reasoningContent", {}).get("reasoningText")
                if signed and signed.get("signature") != signature(signed["text"]):
                    return "invalid signature in a block of reasoning"
        return None


def _frame(kind: str, payload: dict) -> bytes:
    """One message of an AWS event stream: a prelude, headers and a payload, with two checksums."""
    sort = "exception" if kind.endswith("Exception") else "event"
    fields = {":message-type": sort, f":{sort}-type": kind, ":content-type": "application/json"}
    headers = b"".join(
        bytes([len(name)]) + name.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
        for name, value in fields.items()
    )
    data = json.dumps(payload).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(data), len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + data
    return message + struct.pack(">I", zlib.crc32(message))
