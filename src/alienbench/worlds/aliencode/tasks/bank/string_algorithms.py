"""One algorithm that examines a string."""

import re
from collections import Counter
from itertools import combinations
from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, FunctionTemplate


def _nearly_palindrome(rng: Random) -> Arguments:
    half = inputs.text(rng, "abcd", shortest=2, longest=4)
    whole = half + rng.choice(("", "e")) + half[::-1]
    return ("".join(inputs.sometimes_changed(rng, whole, "abcd")),)


def _brackets_balance(text: str) -> bool:
    shorter = text.replace("()", "").replace("[]", "")
    return not text if shorter == text else _brackets_balance(shorter)


def _nearly_balanced(rng: Random) -> Arguments:
    text = ""
    for _ in range(rng.randint(2, 4)):
        position = rng.randint(0, len(text))
        text = text[:position] + rng.choice(("()", "[]")) + text[position:]
    if rng.random() < 0.6:
        position = rng.randrange(len(text))
        other_kind = text[position].translate(str.maketrans("()[]", "[]()"))
        text = text[:position] + other_kind + text[position + 1 :]
    return (text,)


def _shared_stem(rng: Random) -> Arguments:
    stem = inputs.text(rng, shortest=1, longest=4)
    return tuple(stem + inputs.text(rng, "abc", shortest=1, longest=4) for _ in range(2))


def _a_few_typos(rng: Random) -> Arguments:
    text = inputs.text(rng, "bcdefg", shortest=4)
    typos = rng.sample(range(len(text)), rng.randint(0, 4))
    copy = [rng.choice("az") if i in typos else letter for i, letter in enumerate(text)]
    return text, "".join(copy)


def _nearly_anagrams(rng: Random) -> Arguments:
    text = inputs.text(rng, "abcde")
    letters = inputs.sometimes_changed(rng, text, "abcde") + [" "] * rng.randint(0, 2)
    rng.shuffle(letters)
    return text, "".join(letters)


TEMPLATES = (
    FunctionTemplate(
        name="is_palindrome",
        data="strings",
        depth="algorithm",
        statement="""
            `text` is a string of lowercase letters. Deliver YES if it reads the same backwards, as
            the empty string does, and NO otherwise.
        """,
        solution="""
            CRAFT is_palindrome(text):
                SWEEP i, letter IN INDEX(text):
                    UPON APART(letter, PLUCK(text, WEAVE(-1, i))):
                        DELIVER NO
                DELIVER YES
        """,
        oracle=lambda text: text == text[::-1],
        draw=_nearly_palindrome,
        edges=[("",), ("x",), ("ab",), ("abca",), ("bccb",)],
    ),
    FunctionTemplate(
        name="count_occurrences",
        data="strings",
        depth="algorithm",
        statement="""
            `text` is a string. Deliver the number of positions in it at which "{pattern}" begins.
            Occurrences that overlap all count.
        """,
        solution="""
            CRAFT count_occurrences(text):
                SET pattern, found AS "{pattern}", 0
                SWEEP i IN EXTENT(GAUGE(text)):
                    UPON AKIN(CARVE(text, i, SHATTER(i, GAUGE(pattern))), pattern):
                        SET found AS SHATTER(found, 1)
                DELIVER found
        """,
        oracle=lambda text, pattern: len(re.findall(f"(?={pattern})", text)),
        draw=lambda rng: (inputs.text(rng, "aab", shortest=6, longest=10),),
        edges=[("",), ("aaaa",), ("ababaab",), ("bbaaba",)],
        parameters={"pattern": ("aa", "ab", "ba", "aba", "aab")},
    ),
    FunctionTemplate(
        name="brackets_balance",
        data="strings",
        depth="algorithm",
        statement="""
            `text` is a string of the characters "(", ")", "[" and "]". Deliver YES if it can be
            reduced to the empty string by deleting an adjacent "()" or "[]" any number of times,
            and NO otherwise.
        """,
        solution="""
            CRAFT brackets_balance(text):
                SET expected AS STRAND()
                SWEEP mark IN text:
                    UPON AKIN(mark, "("):
                        ANNEX(expected, ")")
                    LEST AKIN(mark, "["):
                        ANNEX(expected, "]")
                    LEST AKIN(GAUGE(expected), 0):
                        DELIVER NO
                    LEST APART(EXPEL(expected), mark):
                        DELIVER NO
                DELIVER AKIN(GAUGE(expected), 0)
        """,
        oracle=_brackets_balance,
        draw=_nearly_balanced,
        edges=[("",), ("([)]",), ("()(",), ("())(",), ("()[]",), ("[][)",), ("((])",)],
    ),
    FunctionTemplate(
        name="common_prefix",
        data="strings",
        depth="algorithm",
        statement="""
            `a` and `b` are strings. Deliver the longest string that both begin with, which may be
            empty.
        """,
        solution="""
            CRAFT common_prefix(a, b):
                SET size AS 0
                SWEEP x, y IN PAIR(a, b):
                    UPON APART(x, y):
                        CEASE
                    SET size AS SHATTER(size, 1)
                DELIVER CARVE(a, 0, size)
        """,
        oracle=lambda a, b: max(
            (a[:size] for size in range(len(a) + 1) if b.startswith(a[:size])), key=len
        ),
        draw=_shared_stem,
        edges=[("", "abc"), ("same", "same"), ("abcd", "ab"), ("xbc", "ybc"), ("rc", "ra")],
    ),
    FunctionTemplate(
        name="nearly_equal",
        data="strings",
        depth="algorithm",
        statement="""
            `a` and `b` are strings of the same length. Deliver YES if the number of positions at
            which they differ is at most {k}, and NO otherwise.
        """,
        solution="""
            CRAFT nearly_equal(a, b):
                CRAFT differs(letters):
                    DELIVER APART(PLUCK(letters, 0), PLUCK(letters, 1))
                DELIVER BENEATH(GAUGE(STRAIN(differs, PAIR(a, b))), {k})
        """,
        oracle=lambda a, b, k: sum(x != y for x, y in zip(a, b, strict=True)) <= k,
        draw=_a_few_typos,
        edges=[("", ""), ("abc", "xbc"), ("abc", "xby"), ("abc", "bca"), ("ebfe", "ezfa")],
        parameters={"k": (1, 2)},
    ),
    FunctionTemplate(
        name="is_subsequence",
        data="strings",
        depth="algorithm",
        statement="""
            `part` and `text` are strings. Deliver YES if deleting some, none or all of the
            characters of `text` can leave exactly `part`, and NO otherwise.
        """,
        solution="""
            CRAFT is_subsequence(part, text):
                SET matched AS 0
                SWEEP letter IN text:
                    UPON BOND(UNDER(matched, GAUGE(part)), AKIN(letter, PLUCK(part, matched))):
                        SET matched AS SHATTER(matched, 1)
                DELIVER AKIN(matched, GAUGE(part))
        """,
        oracle=lambda part, text: tuple(part) in combinations(text, len(part)),
        draw=lambda rng: (
            inputs.text(rng, "abc", shortest=2, longest=4),
            inputs.text(rng, "abc", shortest=5),
        ),
        edges=[("", ""), ("aa", "a"), ("ba", "ab"), ("ac", "abcd"), ("bc", "caacb")],
    ),
    FunctionTemplate(
        name="are_anagrams",
        data="strings",
        depth="algorithm",
        statement="""
            `a` and `b` are strings of lowercase letters and spaces. Deliver YES if each letter
            occurs as often in one as in the other, and NO otherwise. Spaces do not count.
        """,
        solution="""
            CRAFT are_anagrams(a, b):
                CRAFT is_letter(character):
                    DELIVER APART(character, " ")
                CRAFT letters_of(text):
                    DELIVER ORDER(STRAIN(is_letter, GATHER(text)))
                DELIVER AKIN(letters_of(a), letters_of(b))
        """,
        oracle=lambda a, b: Counter(a.replace(" ", "")) == Counter(b.replace(" ", "")),
        draw=_nearly_anagrams,
        edges=[("", " "), ("aab", "abb"), ("a b", "ba"), ("ab", "abb"), ("ccc", "ccb")],
    ),
    FunctionTemplate(
        name="parse_in_base",
        data="strings",
        depth="algorithm",
        statement="""
            `digits` is a non-empty string of the characters "0", "1" and "2". Deliver the integer
            that it stands for in base {base}, most significant digit first. It may have leading
            zeros.
        """,
        solution="""
            CRAFT parse_in_base(digits):
                SET total AS 0
                SWEEP digit IN digits:
                    SWEEP value, symbol IN INDEX("012"):
                        UPON AKIN(digit, symbol):
                            SET total AS SHATTER(PARE(total, {base}), value)
                DELIVER total
        """,
        oracle=int,
        draw=lambda rng: (inputs.text(rng, "012", shortest=2, longest=6),),
        edges=[("0",), ("2",), ("0010",)],
        parameters={"base": (3, 4, 5, 7, 10)},
    ),
    FunctionTemplate(
        name="count_from_set",
        data="strings",
        depth="algorithm",
        statement="""
            `text` is a string of lowercase letters. Deliver how many of its characters, counting
            repeats, occur in "{letters}".
        """,
        solution="""
            CRAFT count_from_set(text):
                CRAFT is_listed(character):
                    SET matches AS STRAND()
                    SWEEP letter IN "{letters}":
                        ANNEX(matches, AKIN(letter, character))
                    DELIVER SOME_OF(matches)
                DELIVER GAUGE(STRAIN(is_listed, GATHER(text)))
        """,
        oracle=lambda text, letters: sum(map(text.count, letters)),
        draw=lambda rng: (inputs.word(rng) + inputs.word(rng),),
        edges=[("",), ("zzz",), ("aeioubcdrstn",)],
        parameters={"letters": ("aeiou", "abcde", "rstn")},
    ),
)
