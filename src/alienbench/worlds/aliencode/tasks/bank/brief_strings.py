"""Tiny functions of strings."""

from alienbench.worlds.aliencode.tasks.bank.brief_signatures import TEXT, TEXT_AND_NUMBER, TEXTS
from alienbench.worlds.aliencode.tasks.bank.signatures import either

TEMPLATES = (
    TEXT(
        "letters_left",
        "{k} minus its length",
        "WEAVE({k}, GAUGE(text))",
        lambda text, k: k - len(text),
        k=(4, 10, 20),
    ),
    TEXT(
        "letters_squared",
        "the square of its length",
        "COIL(GAUGE(text), 2)",
        lambda text: len(text) * len(text),
    ),
    TEXT(
        "final_letter",
        "its last letter",
        "EXPEL(GATHER(text))",
        lambda text: text[-1],
    ),
    TEXT(
        "second_with_place",
        "one string: its second letter, then that letter's position, counting from 0",
        "SET i, letter AS PLUCK(INDEX(text), 1)\nDELIVER FUSE(letter, i)",
        lambda text: f"{text[1]}1",
    ),
    TEXT(
        "letters_to_fit",
        "the number of its letters, or {k} if it has more than that",
        "GAUGE(CARVE(text, 0, {k}))",
        lambda text, k: min(len(text), k),
        k=(4, 5),
    ),
    TEXT_AND_NUMBER(
        "number_if_ends_differ",
        "`n` if the first and last letters of `text` differ, and {k} if not",
        either("APART(PLUCK(text, 0), PLUCK(text, -1))", "n", "{k}"),
        lambda text, n, k: n if text[0] != text[-1] else k,
        k=(0, 50),
    ),
    TEXT_AND_NUMBER(
        "width_with_number",
        "the number of characters in `text` followed by `n` in decimal, with any minus sign",
        "GAUGE(FUSE(text, n))",
        lambda text, n: len(text) + len(str(n)),
    ),
    TEXT_AND_NUMBER(
        "number_on_letters",
        "the non-negative remainder of `n` divided by the length of `text`",
        "RESIDUE(n, GAUGE(text))",
        lambda text, n: n % len(text),
    ),
    TEXT_AND_NUMBER(
        "numbered_initial",
        "one string: the first letter of `text`, then `n`",
        "FUSE(PLUCK(text, 0), n)",
        lambda text, n: f"{text[0]}{n}",
    ),
    TEXTS(
        "length_if_longer",
        "the length of `s` if it is longer than `t`, and {k} if not",
        either("OVER(GAUGE(s), GAUGE(t))", "GAUGE(s)", "{k}"),
        lambda s, t, k: len(s) if len(s) > len(t) else k,
        k=(0, -1),
    ),
    TEXTS(
        "length_if_same_start",
        "the length of `t` if they start with the same letter, and {k} if not",
        either("AKIN(PLUCK(s, 0), PLUCK(t, 0))", "GAUGE(t)", "{k}"),
        lambda s, t, k: len(t) if s[0] == t[0] else k,
        k=(0, -1),
    ),
    TEXTS(
        "length_of_earlier",
        "the length of `s` if it comes before `t` in dictionary order, and that of `t` if not",
        either("UNDER(s, t)", "GAUGE(s)", "GAUGE(t)"),
        lambda s, t: len(s) if s < t else len(t),
    ),
    TEXTS(
        "last_matched_letters",
        "one string: the letter of `s` and then that of `t`, at the last position that both have",
        "SET a, b AS PLUCK(PAIR(s, t), -1)\nDELIVER FUSE(a, b)",
        lambda s, t: s[: len(t)][-1] + t[: len(s)][-1],
    ),
    TEXTS(
        "both_lengths",
        "a list of the length of `s` and then that of `t`",
        "STRAND(GAUGE(s), GAUGE(t))",
        lambda s, t: [len(s), len(t)],
    ),
)
