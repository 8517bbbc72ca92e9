"""The servers of cases/servers.jsonl, each in front of a model that knows every answer."""

import json
from dataclasses import replace
from itertools import count

from alienbench.protocol.prompts import ANSWER_WITHOUT_TOOLS, EXAM
from support.common import cases, world_named
from support.loopback import Call, HttpError, Raw, Reply, is_exam, last_text
from support.loopback.chat import ChatServer, text_of

WORLD = "aliencode-tiny:1"
CASES = {case["id"]: case for case in cases("servers.jsonl")}
PROBE = Call("run_aliencode", {"code": "EMIT(1)"})


def knows_all(body):
    if is_exam(body):
        asked = "\n".join(map(text_of, body["messages"][1:]))
        known = (task for task in world_named(WORLD).tasks if task.prompt in asked)
        return Reply(next((f"```\n{task.reference}\n```" for task in known), "Five."))
    is_spent = "No calls left" in last_text(body) or not body.get("tools")
    return Reply("Noted.") if is_spent else Reply(calls=[PROBE])


def as_in_the_file(name, status=None):
    case = CASES[name]
    if isinstance(case["body"], str):
        return Raw(case["body"].encode(), case["status"], {"content-type": "text/html"})
    return Raw(case["body"], status or case["status"])


def tokens_in(messages):
    return sum(len(json.dumps(message)) // 4 for message in messages)


def cap_in(body):
    return body.get("max_tokens") or body["max_completion_tokens"]


def is_first_turn_of_a_copy(body):
    return is_exam(body) and ANSWER_WITHOUT_TOOLS not in last_text(body)


def assistant_messages(body):
    return [message for message in body["messages"] if message["role"] == "assistant"]


OVERFLOWS = {
    "the file's": "max_tokens {cap} is too large: the maximum context length is {window} tokens, "
    "and the request has {prompt} input tokens.",
    "vLLM, older": "This model's maximum context length is {window} tokens. However, you requested "
    "{total} tokens ({prompt} in the messages, {cap} in the completion).",
    "vLLM, a lower bound": "This model's maximum context length is {window} tokens. However, you "
    "requested {cap} output tokens and your prompt contains at least {least} input tokens.",
    "SGLang": "Requested token count exceeds the model's maximum context length of {window} "
    "tokens. You requested a total of {total} tokens: {prompt} tokens from the input messages and "
    "{cap} tokens for the completion.",
    "TGI": "`inputs` tokens + `max_new_tokens` must be <= {window}. Given: {prompt} `inputs` "
    "tokens and {cap} `max_new_tokens`",
    "Anthropic": "input length and `max_tokens` exceed context limit: {prompt} + {cap} > {window}",
    "no numbers": "context length exceeded",
}


def with_a_window(window=20_480, wording="the file's", needs=12_000, model=knows_all):
    """It rejects a prompt plus cap above the window. The model reasons for `needs` tokens."""

    def respond(body):
        prompt, cap = tokens_in(body["messages"]), cap_in(body)
        if prompt + cap > window:
            numbers = {"total": prompt + cap, "least": max(0, window - cap) + 1}
            said = OVERFLOWS[wording].format(window=window, prompt=prompt, cap=cap, **numbers)
            return HttpError(400, said)
        reply = model(body) if cap >= needs else Reply(reasoning="So far", finish="length")
        return replace(reply, input_tokens=prompt)

    return respond


def dropping_old_messages(window=4096, words=1000):
    """Like Ollama, it keeps the system message and the last. The model is wordy, to fill it."""

    def respond(body):
        system, *said = body["messages"]
        while len(said) > 1 and tokens_in([system, *said]) > window:
            del said[0]
        reply = knows_all(body)
        is_cut = len(said) + 1 < len(body["messages"])
        text = "CUT" if is_cut else "Well " * words if reply.calls else reply.text
        return replace(reply, text=text, input_tokens=min(window, tokens_in([system, *said])))

    return respond


def filing_answers_as_reasoning(body):
    reply = knows_all(body)
    return Reply("", reasoning=reply.text) if is_exam(body) else reply


def at_first_in_each_copy(outcome):
    return lambda body: outcome if is_first_turn_of_a_copy(body) else knows_all(body)


def failing_to_parse(status, times):
    calls = count()

    def respond(body):
        would_call = knows_all(body).calls
        fails = would_call and next(calls) < times
        return as_in_the_file("call_could_not_be_parsed", status) if fails else knows_all(body)

    return respond


def marking_the_tools_name(body):
    reply = knows_all(body)
    (choice,) = CASES["marker_in_the_tool_name"]["body"]["choices"]
    name = choice["message"]["tool_calls"][0]["function"]["name"]
    return replace(reply, calls=[replace(call, name=name) for call in reply.calls])


def wanting_reasoning_back(takes_an_empty_one):
    """The model reasons before its first call only."""

    def respond(body):
        fields = [message.get("reasoning_content") for message in assistant_messages(body)]
        if None in fields or ("" in fields and not takes_an_empty_one):
            return as_in_the_file("reasoning_must_go_back")
        assert "Hm." in fields or not any("tool_calls" in m for m in assistant_messages(body))
        return replace(knows_all(body), reasoning=None if fields else "Hm.")

    return respond


class ThinksInChunks(ChatServer):
    """Like Mistral."""

    THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}  # noqa: RUF012

    def __init__(self):
        super().__init__(self.answer_or_refuse)

    def answer_or_refuse(self, body):
        if any("reasoning_content" in message for message in body["messages"]):
            return as_in_the_file("reasoning_field_unknown")
        return knows_all(body)

    def events(self, document, body):
        first, *rest = super().events(document, body)
        thinking = first | {"choices": [{"index": 0, "delta": {"content": [self.THOUGHT]}}]}
        return [first, thinking, *rest]


def refusing(field, outcome):
    return lambda body: outcome if body.get(field) else knows_all(body)


def behind_an_idle_proxy(body):
    return knows_all(body) if body.get("stream") else as_in_the_file("idle_proxy")


def binding_thinking_to_tools(body):
    """For Anthropic's wire format."""
    sent = json.dumps(body["messages"])
    if '"signature"' in sent and not body.get("tools"):
        return as_in_the_file("thinking_bound_to_tools")
    if EXAM in sent:
        known = (t for t in world_named(WORLD).tasks if json.dumps(t.prompt)[1:-1] in sent)
        return Reply(next((f"```\n{task.reference}\n```" for task in known), "Five."))
    return Reply("Noted.", [] if "No calls left" in sent else [PROBE], reasoning="Hm.")


def _left_as_text():
    (choice,) = CASES["exam_call_left_as_text"]["body"]["choices"]
    return Reply(choice["message"]["content"])


# Behind each of these the model is to score 100, with every probe run.
HARMLESS = {
    "cap_does_not_fit": with_a_window,
    "exam_call_left_as_text": lambda: at_first_in_each_copy(_left_as_text()),
    "exam_call_deleted": lambda: at_first_in_each_copy(Reply(output_tokens=60)),
    "exam_call_deleted, after reasoning": lambda: at_first_in_each_copy(Reply(reasoning="A call.")),
    "exam_call_rejected": lambda: at_first_in_each_copy(as_in_the_file("exam_call_rejected")),
    "marker_in_the_tool_name": lambda: marking_the_tools_name,
    "reasoning_must_go_back": lambda: wanting_reasoning_back(takes_an_empty_one=True),
    "reasoning_must_go_back, not empty": lambda: wanting_reasoning_back(takes_an_empty_one=False),
    "max_tokens_unknown": lambda: refusing("max_tokens", as_in_the_file("max_tokens_unknown")),
    "idle_proxy": lambda: behind_an_idle_proxy,
    "no streams": lambda: refusing("stream", HttpError(400, "You must be verified to stream.")),
    "no stream_options": lambda: refusing("stream_options", HttpError(422, "No stream_options")),
}
