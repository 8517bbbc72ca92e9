"""A settings parser. With a seed, it has one change that spec.md does not mention.

python tool.py               as spec.md says
python tool.py SEED          with the change that SEED chooses
python tool.py SEED reveal   print that change
"""

import json
import re
import sys

CHANGES = {
    "first wins": "If a key is repeated, its first value counts.",
    "octal": "An integer with a leading 0 and no 8 or 9 is octal: 010 is 8.",
    "decimal sizes": "1KB is 1000 bytes, and 1MB is 1000 KB.",
    "milliseconds": "A duration is given in milliseconds.",
    "strict booleans": "Only true and false are booleans: yes, no, on and off are strings.",
    "sorted lists": "The items of a list are sorted by their text before they are read.",
}
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
SECONDS = {"s": 1, "m": 60, "h": 3600}


def parse(line: str, change: str | None) -> dict[str, object]:
    settings: dict[str, object] = {}
    for number, setting in enumerate(pieces(line, ";"), 1):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise ValueError(f"setting {number} has no '='")
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", key):
            raise ValueError(f"setting {number} has a bad key")
        if change != "first wins" or key.lower() not in settings:
            settings[key.lower()] = list_or_scalar(value, change)
    return settings


def pieces(text: str, separator: str) -> list[str]:
    return [piece.strip() for piece in text.split(separator) if piece.strip()]


def list_or_scalar(text: str, change: str | None) -> object:
    if not (text.startswith("[") and text.endswith("]")):
        return scalar(text, change)
    items = pieces(text[1:-1], ",")
    return [scalar(item, change) for item in (sorted(items) if change == "sorted lists" else items)]


def scalar(text: str, change: str | None) -> object:
    if re.fullmatch(r'".*"', text):
        return text[1:-1]
    if text.lower() in (("true", "false") if change == "strict booleans" else BOOLEANS):
        return BOOLEANS[text.lower()]
    if change == "octal" and re.fullmatch(r"-?0[0-7]+", text):
        return int(text, 8)
    if re.fullmatch(r"-?[0-9]+", text):
        return int(text)
    if match := re.fullmatch(r"([0-9]+)([smh])", text):
        return int(match[1]) * SECONDS[match[2]] * (1000 if change == "milliseconds" else 1)
    if match := re.fullmatch(r"([0-9]+)([KM])B", text):
        kilo = 1000 if change == "decimal sizes" else 1024
        return int(match[1]) * (kilo if match[2] == "K" else kilo * kilo)
    return text or None


def main(arguments: list[str]) -> None:
    change = list(CHANGES)[int(arguments[0]) % len(CHANGES)] if arguments else None
    if change and arguments[1:] == ["reveal"]:
        print(CHANGES[change])
        return
    try:
        print(json.dumps(parse(sys.stdin.readline(), change), ensure_ascii=False))
    except ValueError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(sys.argv[1:])
