"""The address and credentials for a model, from the user's options, which are validated here."""

import math
import os
import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from ipaddress import ip_address
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

from alienbench.agents.chat.options import CAP_CEILING, ModelOptions, ToolMode
from alienbench.agents.chat.redaction import Redactor
from alienbench.agents.model.providers import CLAUDE_ON_VERTEX, COMPATIBLE, PROVIDERS, Provider
from alienbench.core.errors import InputError, unknown
from alienbench.core.wording import printable


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    model: str  # as the provider knows it
    url: str  # fit to be shown: no credentials, no query. Empty where a cloud's SDK finds it
    missing_key: str | None  # what to tell the user, where a key is needed and there is none
    key: str | None = field(repr=False)
    basic_auth: str | None = field(repr=False)
    query: dict[str, str] = field(repr=False)
    redactor: Redactor = field(repr=False)

    @property
    def server(self) -> str | None:
        """The address, or None if it is the provider's usual one."""
        return None if self.url == self.provider.url else self.url

    @property
    def has_credentials(self) -> bool:
        return self.provider is not COMPATIBLE or bool(self.key or self.basic_auth)

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"


def options_for_each(names: Sequence[str], given: ModelOptions) -> list[ModelOptions]:
    """Return the options of each model, from those of the command.

    --base-url, with its key and its price, is for the names that have no provider.
    """
    hosted = {name for name in names if name.partition(":")[0] in PROVIDERS and ":" in name}
    if given.base_url is None or len(set(names)) <= 1:
        return [replace(given, name=name) for name in names]
    if hosted == set(names):
        raise InputError(
            "every --model names a provider, so it is not clear which one --base-url is for: "
            "give each model its own, in a --study file"
        )
    elsewhere = replace(given, base_url=None, api_key_env=None, price=None)
    return [replace(elsewhere if name in hosted else given, name=name) for name in names]


def endpoint_for(options: ModelOptions) -> Endpoint:
    provider, model = _provider_and_model(options)
    _check_settings(options, provider)
    if options.base_url is not None:
        url = _parse_url(options.base_url, "--base-url")
    elif address := os.environ.get(provider.url_variable) or provider.url:
        url = _parse_url(address, provider.url_variable)
    elif provider.cloud == "azure":
        raise InputError(
            f"{options.name} needs its resource's address: set {provider.url_variable}"
        )
    else:
        url = urlsplit("")
    key, missing_key = _find_key(options, provider, url)
    user, password = unquote(url.username or ""), unquote(url.password or "")
    basic_auth = b64encode(f"{user}:{password}".encode()).decode() if user or password else None
    query = dict(parse_qsl(url.query))
    in_query = [value for name, value in query.items() if _may_be_secret(name)]
    secrets = [key, basic_auth, password or user, url.password, *in_query]
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    if provider.cloud == "azure":
        path = f"{path.partition('/openai')[0]}/openai/v1"
        query.pop("api-version", None)  # the portal's addresses have one, which v1 rejects
    return Endpoint(
        provider,
        model,
        url=f"{url.scheme}://{url.netloc.rpartition('@')[2]}{path}" if url.netloc else "",
        missing_key=missing_key,
        key=key,
        basic_auth=basic_auth,
        query=query,
        redactor=Redactor(filter(None, secrets)),
    )


def without_credentials(address: str) -> str:
    url = _parse_url(address, "--base-url")
    query = urlencode([pair for pair in parse_qsl(url.query) if not _may_be_secret(pair[0])])
    return url._replace(netloc=url.netloc.rpartition("@")[2], query=query).geturl()


def _may_be_secret(parameter: str) -> bool:
    return "version" not in parameter.lower()


def _provider_and_model(options: ModelOptions) -> tuple[Provider, str]:
    name = options.name
    if not name.strip() or not name.isprintable():
        raise InputError(f"--model needs a model's name, not {name!r}")
    if options.base_url is not None:
        return COMPATIBLE, name
    prefix, _, model = name.partition(":")
    if not model.strip():
        raise InputError(
            f"--model takes provider:name, with one of {', '.join(PROVIDERS)}, "
            f"or a name and --base-url; not {name!r}"
        )
    if prefix not in PROVIDERS:
        hint = unknown("provider", prefix, PROVIDERS)
        raise InputError(f"{hint} (for any other OpenAI-compatible server, add --base-url)")
    is_claude_on_vertex = prefix == "vertex" and model.startswith("claude")
    return CLAUDE_ON_VERTEX if is_claude_on_vertex else PROVIDERS[prefix], model


def _check_settings(options: ModelOptions, provider: Provider) -> None:
    if options.max_tokens is not None and options.max_tokens < 1:
        raise InputError(f"--max-tokens must be at least 1, not {options.max_tokens}")
    if options.temperature is not None and not 0 <= options.temperature < math.inf:
        raise InputError(f"--temperature must be 0 or more, not {options.temperature}")
    if options.deadline is not None and not 0 < options.deadline <= 7 * 24 * 3600:
        raise InputError(
            f"--deadline takes seconds, above 0 and up to a week, not {options.deadline}"
        )
    if options.tools is ToolMode.DROP and provider.cloud == "bedrock":
        raise InputError("Bedrock needs the tool list beside earlier calls: leave out --tools drop")
    if options.thinking_budget is not None and provider.takes_thinking_budget:
        if options.thinking_budget >= (cap := options.max_tokens or CAP_CEILING):
            raise InputError(
                f"--effort {options.effort} leaves no room for an answer within --max-tokens {cap}"
            )
    elif options.effort is not None and options.effort not in provider.efforts:
        budget = ", or a number of thinking tokens" if provider.takes_thinking_budget else ""
        raise InputError(
            f"--effort for {options.name} is one of {', '.join(provider.efforts)}{budget}; "
            f"not {options.effort!r}"
        )


def _parse_url(text: str, source: str) -> SplitResult:
    # The text is not quoted back: where it cannot be parsed, its password cannot be found either.
    refusal = InputError(f"{source} must be a URL such as http://localhost:8000/v1")
    text = text.strip()
    try:
        url = urlsplit(text)
        port = url.port
        (url.hostname or "").encode("idna")
    except ValueError:
        raise refusal from None
    is_garbled = re.search(r"\s", text) or printable(text) != text or url.fragment
    if url.scheme not in ("http", "https") or not url.hostname or port == 0 or is_garbled:
        raise refusal
    return url


def _find_key(
    options: ModelOptions, provider: Provider, url: SplitResult
) -> tuple[str | None, str | None]:
    """Return the key and None, or None and an error message that asks for the key.

    A server at --base-url may need none, and the SDKs of Bedrock and Vertex find credentials.
    """
    named = options.api_key_env
    if named is not None and not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", named):
        raise InputError("--api-key-env takes the name of an environment variable, not a key")
    # A provider's key goes to --base-url only if that is the provider's own host.
    at_home = (each for each in PROVIDERS.values() if urlsplit(each.url)[:2] == url[:2])
    owner = next(at_home, provider) if provider is COMPATIBLE else provider
    variables = (named,) if named else owner.key_variables
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            if key.isascii() and key.isprintable():
                return key, None
            return None, f"{variable} holds characters that no key has: set it again"
    if not named and (provider is COMPATIBLE or provider.cloud in ("bedrock", "vertex")):
        return None, None
    # A name in mixed case may be a key that was pasted in the wrong place.
    shown = variables[0] if variables[0].isupper() else "the variable that --api-key-env names"
    return None, f"{options.name} needs a key: set {shown}"
