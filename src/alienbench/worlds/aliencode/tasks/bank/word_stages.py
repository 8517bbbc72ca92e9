"""Several stages on sentences and lists of words."""

from itertools import groupby, pairwise
from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, FunctionTemplate

# Solutions may call this, as AlienCode cannot split a string.
_WORDS_OF = """
            CRAFT words_of(text):
                SET words, start AS STRAND(), 0
                SWEEP i, character IN INDEX(FUSE(text, " ")):
                    UPON AKIN(character, " "):
                        ANNEX(words, CARVE(text, start, i))
                        SET start AS SHATTER(i, 1)
                DELIVER words"""


def _sentence_report(sentence: str) -> list[object]:
    words = sentence.split()
    return [len(words), max(words, key=len), sum(map(len, words)) / len(words)]


def _wrap_lines(words: list[str], width: int) -> list[str]:
    if not words:
        return []
    taken = max(n for n in range(1, len(words) + 1) if n == 1 or len(" ".join(words[:n])) <= width)
    return [" ".join(words[:taken]), *_wrap_lines(words[taken:], width)]


def _rhyme_scheme(words: list[str], k: int) -> str:
    endings = list(dict.fromkeys(word[-k:] for word in words))
    return "".join(chr(ord("A") + endings.index(word[-k:])) for word in words)


def _nearly_a_chain(rng: Random) -> Arguments:
    joints = inputs.text(rng, "abcd", shortest=4, longest=6)
    words = [first + rng.choice("xy") + last for first, last in pairwise(joints)]
    return (inputs.sometimes_changed(rng, words, ("axd", "dya", "bxc", "cyb", "axa", "dyd")),)


TEMPLATES = (
    FunctionTemplate(
        name="reverse_words",
        data="strings",
        depth="stages",
        statement="""
            `sentence` is one or more words of lowercase letters, separated by single spaces.
            Deliver one string of the same words in reverse order, with "{separator}" between each
            two neighbours and no spaces.
        """,
        solution=_WORDS_OF
        + """
            CRAFT reverse_words(sentence):
                SET words AS words_of(sentence)
                SET result AS EXPEL(words)
                WHILE OVER(GAUGE(words), 0):
                    SET result AS FUSE(result, "{separator}", EXPEL(words))
                DELIVER result
        """,
        oracle=lambda sentence, separator: separator.join(reversed(sentence.split())),
        draw=lambda rng: (inputs.sentence(rng),),
        edges=[("solo",), ("a b a c",)],
        parameters={"separator": ("<-", "/", "--")},
    ),
    FunctionTemplate(
        name="abbreviate",
        data="strings",
        depth="stages",
        statement="""
            `sentence` is one or more words of lowercase letters, separated by single spaces.
            Replace each word of more than {k} letters by its first letter, then the number of
            letters between its first and last in decimal, then its last letter. Deliver the list of
            all the words, changed or not, in order.
        """,
        solution=_WORDS_OF
        + """
            CRAFT abbreviate(sentence):
                SET result AS STRAND()
                SWEEP word IN words_of(sentence):
                    UPON OVER(GAUGE(word), {k}):
                        SET word AS FUSE(PLUCK(word, 0), WEAVE(GAUGE(word), 2), PLUCK(word, -1))
                    ANNEX(result, word)
                DELIVER result
        """,
        oracle=lambda sentence, k: [
            f"{word[0]}{len(word[1:-1])}{word[-1]}" if len(word) > k else word
            for word in sentence.split()
        ],
        draw=lambda rng: (inputs.sentence(rng),),
        edges=[("a",), ("sun moon comet planet",), ("constellation",), ("banana at",)],
        parameters={"k": (3, 4, 5)},
    ),
    FunctionTemplate(
        name="sentence_report",
        data="strings",
        depth="stages",
        statement="""
            `sentence` is one or more words of lowercase letters, separated by single spaces.
            Deliver a list of three things: the number of words, the longest word (the first of them
            on a tie), and the mean number of letters in a word, as a float.
        """,
        solution=_WORDS_OF
        + """
            CRAFT sentence_report(sentence):
                SET words AS words_of(sentence)
                SET longest, letters AS "", 0
                SWEEP word IN words:
                    SET letters AS SHATTER(letters, GAUGE(word))
                    UPON OVER(GAUGE(word), GAUGE(longest)):
                        SET longest AS word
                DELIVER STRAND(GAUGE(words), longest, FRACTURE(letters, GAUGE(words)))
        """,
        oracle=_sentence_report,
        draw=lambda rng: (inputs.sentence(rng),),
        edges=[("a",), ("elm sun oak",), ("ant bark oak",)],
    ),
    FunctionTemplate(
        name="wrap_lines",
        data="strings",
        depth="stages",
        statement="""
            `words` is a non-empty list of non-empty strings. Fill lines with them, in order: a word
            joins the current line, after one space, if the line then has at most {width}
            characters, and otherwise starts a new line. The first word starts the first line, and a
            word is never split, however long. Deliver the list of the lines, as strings.
        """,
        solution="""
            CRAFT wrap_lines(words):
                SET lines AS CARVE(words, 0, 1)
                SWEEP word IN CARVE(words, 1, GAUGE(words)):
                    SET longer AS FUSE(PLUCK(lines, -1), " ", word)
                    UPON BENEATH(GAUGE(longer), {width}):
                        IMPRINT(lines, -1, longer)
                    DEFAULT:
                        ANNEX(lines, word)
                DELIVER lines
        """,
        oracle=_wrap_lines,
        draw=lambda rng: (inputs.words(rng, shortest=4, longest=7),),
        edges=[
            (["constellation", "a"],),
            (["a"],),
            (["abcd", "e", "f", "g", "h"],),
            (["abcde", "f", "g", "h", "i"],),
        ],
        parameters={"width": (7, 8, 9, 10)},
    ),
    FunctionTemplate(
        name="group_by_initial",
        data="strings",
        depth="stages",
        statement="""
            `words` is a list of non-empty strings of lowercase letters. Deliver a list with a tuple
            (letter, list of words) for each letter that begins some word, in alphabetical order of
            the letters. Each inner list holds the words that begin with that letter, repeats kept,
            in dictionary order, where a word comes before any longer word that begins with it.
        """,
        solution="""
            CRAFT group_by_initial(words):
                SET groups, current AS STRAND(), ""
                SWEEP word IN ORDER(words):
                    UPON APART(PLUCK(word, 0), current):
                        SET current, members AS PLUCK(word, 0), STRAND()
                        ANNEX(groups, KNOT(current, members))
                    ANNEX(members, word)
                DELIVER groups
        """,
        oracle=lambda words: [
            (letter, list(group))
            for letter, group in groupby(sorted(words), key=lambda word: word[0])
        ],
        draw=lambda rng: (inputs.words(rng, shortest=4),),
        edges=[([],), (["be", "be"],), (["ant", "ox", "an"],)],
    ),
    FunctionTemplate(
        name="rhyme_scheme",
        data="strings",
        depth="stages",
        statement="""
            `words` is a list of at most 8 strings. A word's ending is its last {k} characters, or
            the whole word if it is shorter. Two words rhyme if their endings are equal. The first
            word gets the label "A". Each later word gets the label of an earlier word that it
            rhymes with, or else the next unused capital letter in alphabetical order. Deliver the
            labels, in order, as one string.
        """,
        solution="""
            CRAFT rhyme_scheme(words):
                SET endings, scheme AS STRAND(), ""
                SWEEP word IN words:
                    SET ending AS CARVE(word, APEX(0, WEAVE(GAUGE(word), {k})), GAUGE(word))
                    SET label AS GAUGE(endings)
                    SWEEP i, earlier IN INDEX(endings):
                        UPON AKIN(earlier, ending):
                            SET label AS i
                    UPON AKIN(label, GAUGE(endings)):
                        ANNEX(endings, ending)
                    SET scheme AS FUSE(scheme, PLUCK("ABCDEFGH", label))
                DELIVER scheme
        """,
        oracle=_rhyme_scheme,
        draw=lambda rng: (
            [inputs.text(rng, "no", shortest=2, longest=4) for _ in range(rng.randint(4, 7))],
        ),
        edges=[
            ([],),
            (["n", "on", "n"],),
            (["moon", "soon", "upon", "sun", "noon"],),
            (["no", "ono", "oo", "on"],),
        ],
        parameters={"k": (2, 3)},
    ),
    FunctionTemplate(
        name="is_word_chain",
        data="strings",
        depth="stages",
        statement="""
            `words` is a list of non-empty strings. Deliver YES if no word occurs twice and each
            word after the first begins with the last character of the word before it, and NO
            otherwise. The empty list gives YES.
        """,
        solution="""
            CRAFT is_word_chain(words):
                SET faults AS STRAND()
                SWEEP i, word IN INDEX(words):
                    SWEEP earlier IN CARVE(words, 0, i):
                        ANNEX(faults, AKIN(earlier, word))
                SWEEP word, following IN PAIR(words, CARVE(words, 1, GAUGE(words))):
                    ANNEX(faults, APART(PLUCK(word, -1), PLUCK(following, 0)))
                DELIVER NEGATE(SOME_OF(faults))
        """,
        oracle=lambda words: (
            len(set(words)) == len(words)
            and all(word[-1] == following[0] for word, following in pairwise(words))
        ),
        draw=_nearly_a_chain,
        edges=[
            ([],),
            (["ab", "ba", "ab"],),
            (["ad", "cb", "be"],),
            (["ab", "bcd", "d"],),
            (["dyc", "cyc", "dya"],),
            (["bxa", "ayc", "cyb"],),
        ],
    ),
)
