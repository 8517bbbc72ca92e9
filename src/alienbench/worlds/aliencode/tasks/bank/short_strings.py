"""Short functions of strings, within the short manual."""

from alienbench.worlds.aliencode.tasks.bank.signatures import (
    TWO_WORDS,
    WORD,
    WORD_AND_POSITION,
    either,
)

TEMPLATES = (
    WORD(
        "ends_verdict",
        'the string "same" if its first and last letters are equal, and "other" if not',
        either("AKIN(PLUCK(word, 0), PLUCK(word, -1))", '"same"', '"other"'),
        lambda word: "same" if word[0] == word[-1] else "other",
    ),
    WORD(
        "middle_letter",
        "its letter at position n, counting from 0, where n is half its length, rounded down",
        "PLUCK(word, HALVE(GAUGE(word), 2))",
        lambda word: word[len(word) // 2],
    ),
    WORD(
        "stub",
        'one string: its first two letters, then "{k}"',
        'FUSE(CARVE(word, 0, 2), "{k}")',
        lambda word, k: word[:2] + k,
        k=("etc", "ish", "ly"),
    ),
    WORD(
        "with_length",
        'one string: `word`, then "{k}", then its length',
        'FUSE(word, "{k}", GAUGE(word))',
        lambda word, k: f"{word}{k}{len(word)}",
        k=(" has ", " is "),
    ),
    WORD(
        "length_parity",
        'the string "even" if its length is even, and "odd" if not',
        either("AKIN(RESIDUE(GAUGE(word), 2), 0)", '"even"', '"odd"'),
        lambda word: "odd" if len(word) % 2 else "even",
    ),
    WORD(
        "tagged",
        'a list of the string "{k}" and then `word`',
        'STRAND("{k}", word)',
        lambda word, k: [k, word],
        k=("name", "item", "key"),
    ),
    WORD(
        "last_to_start",
        "one string: its last letter, then the whole of `word`",
        "FUSE(PLUCK(word, -1), word)",
        lambda word: word[-1] + word,
    ),
    WORD(
        "head_and_stem",
        "a list of its first letter, and then the string of its second and third letters",
        "STRAND(PLUCK(word, 0), CARVE(word, 1, 3))",
        lambda word: [word[0], word[1:3]],
    ),
    WORD(
        "size_verdict",
        'the string "long" if it has more than 4 letters, and "short" if not',
        either("OVER(GAUGE(word), 4)", '"long"', '"short"'),
        lambda word: "long" if len(word) > 4 else "short",
    ),
    WORD_AND_POSITION(
        "cut_in_two",
        "a list of two strings: the letters before `i`, and the rest",
        "STRAND(CARVE(word, 0, i), CARVE(word, i, GAUGE(word)))",
        lambda word, i: [word[:i], word[i:]],
    ),
    WORD_AND_POSITION(
        "letter_label",
        'one string: the letter at `i`, then "{k}", then `i`',
        'FUSE(PLUCK(word, i), "{k}", i)',
        lambda word, i, k: f"{word[i]}{k}{i}",
        k=(" at ", " in "),
    ),
    WORD_AND_POSITION(
        "two_from",
        "the string of the letter at `i` and the next one, if there is one",
        "CARVE(word, i, SHATTER(i, 2))",
        lambda word, i: word[i : i + 2],
    ),
    WORD_AND_POSITION(
        "marked_opening",
        'one string: "{k}", then the letters before `i`',
        'FUSE("{k}", CARVE(word, 0, i))',
        lambda word, i, k: k + word[:i],
        k=("pre", "un", "Re"),
    ),
    WORD_AND_POSITION(
        "letters_from",
        "the number of letters from `i` to the end, with the one at `i`",
        "WEAVE(GAUGE(word), i)",
        lambda word, i: len(word) - i,
    ),
    WORD_AND_POSITION(
        "in_front_half",
        "YES if twice `i` is less than the length of `word`, and NO if not",
        "UNDER(PARE(i, 2), GAUGE(word))",
        lambda word, i: 2 * i < len(word),
    ),
    TWO_WORDS(
        "length_verdict",
        'the string "even" if they have the same length, and "uneven" if not',
        either("AKIN(GAUGE(s), GAUGE(t))", '"even"', '"uneven"'),
        lambda s, t: "even" if len(s) == len(t) else "uneven",
    ),
    TWO_WORDS(
        "blend_words",
        "one string: the first two letters of `s`, then the first three of `t`",
        "FUSE(CARVE(s, 0, 2), CARVE(t, 0, 3))",
        lambda s, t: s[:2] + t[:3],
    ),
    TWO_WORDS(
        "shorter_first",
        "one string of both, with `s` first if it is the shorter, and `t` first if not",
        either("UNDER(GAUGE(s), GAUGE(t))", "FUSE(s, t)", "FUSE(t, s)"),
        lambda s, t: s + t if len(s) < len(t) else t + s,
    ),
    TWO_WORDS(
        "link_words",
        'one string: `t`, then "{k}", then `s`',
        'FUSE(t, "{k}", s)',
        lambda s, t, k: t + k + s,
        k=(" and ", " of ", " or "),
    ),
    TWO_WORDS(
        "chained_or_not",
        "`s` and `t` joined if the last letter of `s` is the first of `t`, and `t` alone if not",
        either("AKIN(PLUCK(s, -1), PLUCK(t, 0))", "FUSE(s, t)", "t"),
        lambda s, t: s + t if s[-1] == t[0] else t,
    ),
    TWO_WORDS(
        "cut_if_longer",
        'the first three letters of `s` if it is longer than `t`, and the string "fits" if not',
        either("OVER(GAUGE(s), GAUGE(t))", "CARVE(s, 0, 3)", '"fits"'),
        lambda s, t: s[:3] if len(s) > len(t) else "fits",
    ),
)
