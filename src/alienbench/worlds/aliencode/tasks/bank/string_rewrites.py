"""One algorithm that rewrites a string."""

import re
from itertools import groupby
from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, FunctionTemplate


def _cancel_doubles(text: str) -> str:
    shorter = re.sub(r"(.)\1", "", text, count=1)
    return text if shorter == text else _cancel_doubles(shorter)


def _padded(rng: Random) -> Arguments:
    left, right = (rng.choice("*_") * rng.choice((0, 1, 1, 2, 3)) for _ in range(2))
    return (left + inputs.text(rng, "abc *_", shortest=2, longest=4) + right,)


TEMPLATES = (
    FunctionTemplate(
        name="run_lengths",
        data="strings",
        depth="algorithm",
        statement="""
            `text` is a string. Cut it into runs of one repeated character, each as long as
            possible. Deliver a list with a tuple (character, length of the run) for each run, in
            order.
        """,
        solution="""
            CRAFT run_lengths(text):
                SET runs AS STRAND()
                SWEEP letter IN text:
                    SET length AS 1
                    UPON BOND(OVER(GAUGE(runs), 0), AKIN(PLUCK(PLUCK(runs, -1), 0), letter)):
                        SET length AS SHATTER(PLUCK(EXPEL(runs), 1), 1)
                    ANNEX(runs, KNOT(letter, length))
                DELIVER runs
        """,
        oracle=lambda text: [(letter, len(list(run))) for letter, run in groupby(text)],
        draw=lambda rng: (inputs.text(rng, "aabbc", shortest=4),),
        edges=[("",), ("z",), ("aaabaa",)],
    ),
    FunctionTemplate(
        name="shift_letters",
        data="strings",
        depth="algorithm",
        statement="""
            `text` is a string of lowercase letters. Deliver the string in which each is replaced by
            the letter {k} places later in the alphabet, where "a" follows "z".
        """,
        solution="""
            CRAFT shift_letters(text):
                SET alphabet, shifted AS "abcdefghijklmnopqrstuvwxyz", ""
                SWEEP character IN text:
                    SWEEP i, letter IN INDEX(alphabet):
                        UPON AKIN(letter, character):
                            SET later AS RESIDUE(SHATTER(i, {k}), 26)
                            SET shifted AS FUSE(shifted, PLUCK(alphabet, later))
                            CEASE
                DELIVER shifted
        """,
        oracle=lambda text, k: "".join(
            chr(ord("a") + (ord(letter) - ord("a") + k) % 26) for letter in text
        ),
        draw=lambda rng: (inputs.text(rng, longest=5),),
        edges=[("",), ("az",), ("xyz",)],
        parameters={"k": (2, 3, 5, 13, 25)},
    ),
    FunctionTemplate(
        name="split_fields",
        data="strings",
        depth="algorithm",
        statement="""
            `text` is a string. Cut it at each "{separator}", and deliver the list of the strings
            between the cuts, in order and without the separators. Empty strings are kept, so the
            list always has one item more than there are separators.
        """,
        solution="""
            CRAFT split_fields(text):
                SET fields, start AS STRAND(), 0
                SWEEP i, character IN INDEX(text):
                    UPON AKIN(character, "{separator}"):
                        ANNEX(fields, CARVE(text, start, i))
                        SET start AS SHATTER(i, 1)
                ANNEX(fields, CARVE(text, start, GAUGE(text)))
                DELIVER fields
        """,
        oracle=lambda text, separator: text.split(separator),
        draw=lambda rng: (inputs.text(rng, "abc ,,;;//", shortest=6, longest=10),),
        edges=[("",), (",;/",), ("a,,b;;c//d",), ("bca,b ",)],
        parameters={"separator": (",", ";", "/")},
    ),
    FunctionTemplate(
        name="join_words",
        data="strings",
        depth="algorithm",
        statement="""
            `words` is a list of strings. Deliver one string of them all, in order, with
            "{separator}" between each two neighbours and nothing else added. The empty list gives
            the empty string.
        """,
        solution="""
            CRAFT join_words(words):
                SET joined, glue AS "", ""
                SWEEP word IN words:
                    SET joined, glue AS FUSE(joined, glue, word), "{separator}"
                DELIVER joined
        """,
        oracle=lambda words, separator: separator.join(words),
        draw=lambda rng: (inputs.words(rng, shortest=2, longest=4),),
        edges=[([],), (["solo"],), (["", "a", ""],)],
        parameters={"separator": ("->", "::", "+", "=>")},
    ),
    FunctionTemplate(
        name="cancel_doubles",
        data="strings",
        depth="algorithm",
        statement="""
            `text` is a string. While it has two equal characters side by side, delete the leftmost
            two such characters. Deliver the string that remains.
        """,
        solution="""
            CRAFT cancel_doubles(text):
                SET stack AS STRAND("")
                SWEEP letter IN text:
                    UPON AKIN(PLUCK(stack, -1), letter):
                        EXPEL(stack)
                    DEFAULT:
                        ANNEX(stack, letter)
                SET rest AS ""
                SWEEP letter IN stack:
                    SET rest AS FUSE(rest, letter)
                DELIVER rest
        """,
        oracle=_cancel_doubles,
        draw=lambda rng: (inputs.text(rng, "abc", shortest=5, longest=9),),
        edges=[("",), ("abba",), ("aaa",), ("abc",)],
    ),
    FunctionTemplate(
        name="trim_marks",
        data="strings",
        depth="algorithm",
        statement="""
            `text` is a string. Deliver it without the "{mark}" characters at its start and at its
            end, however many there are. Those between other characters stay.
        """,
        solution="""
            CRAFT trim_marks(text):
                SET start, stop AS 0, GAUGE(text)
                WHILE BOND(UNDER(start, stop), AKIN(PLUCK(text, start), "{mark}")):
                    SET start AS SHATTER(start, 1)
                WHILE BOND(UNDER(start, stop), AKIN(PLUCK(text, WEAVE(stop, 1)), "{mark}")):
                    SET stop AS WEAVE(stop, 1)
                DELIVER CARVE(text, start, stop)
        """,
        oracle=lambda text, mark: text.strip(mark),
        draw=_padded,
        edges=[("",), ("***",), ("___",), ("* a *",), ("_bc_",)],
        parameters={"mark": ("*", "_")},
    ),
    FunctionTemplate(
        name="mask_middle",
        data="strings",
        depth="algorithm",
        statement="""
            `text` is a string. Deliver it with each character replaced by "{mask}", except that the
            first character and the last {k} characters stay as they are. A string with no other
            characters is unchanged.
        """,
        solution="""
            CRAFT mask_middle(text):
                SET masked AS ""
                SWEEP i, character IN INDEX(text):
                    UPON BOND(OVER(i, 0), UNDER(i, WEAVE(GAUGE(text), {k}))):
                        SET character AS "{mask}"
                    SET masked AS FUSE(masked, character)
                DELIVER masked
        """,
        oracle=lambda text, mask, k: re.sub(f"(?<=.).(?=.{{{k}}})", mask, text),
        draw=lambda rng: (inputs.text(rng, "0123456789", shortest=5, longest=10),),
        edges=[("",), ("123",), ("abcdef",)],
        parameters={"mask": ("*", "x"), "k": (2, 3, 4)},
    ),
    FunctionTemplate(
        name="shorten",
        data="strings",
        depth="algorithm",
        statement="""
            `text` is a string. If it has at most {width} characters, deliver it unchanged.
            Otherwise deliver a string of exactly {width} characters: as much of the start of `text`
            as fits, followed by "{ending}".
        """,
        solution="""
            CRAFT shorten(text):
                UPON BENEATH(GAUGE(text), {width}):
                    DELIVER text
                SET ending AS "{ending}"
                DELIVER FUSE(CARVE(text, 0, WEAVE({width}, GAUGE(ending))), ending)
        """,
        oracle=lambda text, width, ending: (
            text[: width - len(ending)] + ending if text[width:] else text
        ),
        draw=lambda rng: (inputs.text(rng, shortest=4, longest=11),),
        edges=[("",), ("abcde",), ("abcdef",), ("abcdefg",)],
        parameters={"width": (5, 6), "ending": ("...", "~>", "etc")},
    ),
    FunctionTemplate(
        name="expand_runs",
        data="strings",
        depth="algorithm",
        statement="""
            `runs` is a list of tuples (piece, times), each a string and an integer, 0 or more.
            Deliver one string: each piece repeated that many times, in the order of the list, with
            nothing between.
        """,
        solution="""
            CRAFT expand_runs(runs):
                SET text AS ""
                SWEEP piece, times IN runs:
                    SWEEP turn IN EXTENT(times):
                        SET text AS FUSE(text, piece)
                DELIVER text
        """,
        oracle=lambda runs: "".join(piece * times for piece, times in runs),
        draw=lambda rng: (
            [
                (inputs.text(rng, shortest=1, longest=2), times)
                for times in inputs.integers(rng, 0, 3, longest=4)
            ],
        ),
        edges=[([],), ([("a", 0)],), ([("ab", 2), ("", 3), ("c", 1)],)],
    ),
)
