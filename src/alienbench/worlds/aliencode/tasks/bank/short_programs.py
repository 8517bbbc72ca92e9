"""Short programs, to predict and to show as worked examples, within the short manual."""

from collections.abc import Callable, Sequence
from random import Random

from alienbench.worlds.aliencode.tasks.bank import inputs
from alienbench.worlds.aliencode.tasks.bank.template import Arguments, Parameters, ProgramTemplate


def _values(rng: Random) -> Parameters:
    return {
        **inputs.different(rng, "abc", 2, 12),
        "n": rng.randint(20, 60),
        "i": rng.randint(1, 2),
        "j": rng.randint(3, 5),
        "v": inputs.mixed_case(rng, rng.randint(3, 6)),
        "w": inputs.mixed_case(rng, 7),
    }


def _prints(
    name: str, lines: Sequence[str], oracle: Callable[..., Sequence[Arguments]]
) -> ProgramTemplate:
    return ProgramTemplate(name, "\n".join(f"EMIT({line})" for line in lines), oracle, _values)


TEMPLATES = (
    _prints(
        "sum_then_larger",
        ["SHATTER({a}, {b})", "APEX({c}, {a}, {b})", "OVER({a}, {b}), OVER({c}, {c})"],
        lambda a, b, c, **_: [(a + b,), (max(a, b, c),), (a > b, False)],
    ),
    _prints(
        "gap_then_smaller",
        ["WEAVE({a}, {b})", "NADIR({a}, {c}, {b})", "UNDER({b}, {c}), UNDER({a}, {a})"],
        lambda a, b, c, **_: [(a - b,), (min(a, b, c),), (b < c, False)],
    ),
    _prints(
        "product_then_match",
        ["PARE({a}, {b})", "AKIN({a}, {c}), AKIN({b}, {b})", "STRAND({a}, {b}, {c})"],
        lambda a, b, c, **_: [(a * b,), (False, True), ([a, b, c],)],
    ),
    _prints(
        "share_then_rest",
        ["HALVE({n}, {a})", "RESIDUE({n}, {b})", "WEAVE({n}, {c})"],
        lambda a, b, c, n, **_: [(n // a,), (n % b,), (n - c,)],
    ),
    _prints(
        "letter_then_length",
        ['PLUCK("{w}", {i})', 'GAUGE("{v}")', "SHATTER({n}, {a})"],
        lambda a, n, i, v, w, **_: [(w[i],), (len(v),), (n + a,)],
    ),
    _prints(
        "slice_then_join",
        ['CARVE("{w}", {i}, {j})', 'FUSE("{v}", {a}, {n})', "PARE({a}, {b})"],
        lambda a, b, n, i, j, v, w, **_: [(w[i:j],), (f"{v}{a}{n}",), (a * b,)],
    ),
    _prints(
        "list_of_extremes",
        ["STRAND(NADIR({a}, {b}), {n}, APEX({c}, {b}))", "RESIDUE({n}, {c})"],
        lambda a, b, c, n, **_: [([min(a, b), n, max(c, b)],), (n % c,)],
    ),
    _prints(
        "share_against",
        ["HALVE({n}, {b})", "OVER({a}, {c}), OVER({b}, {b})", 'CARVE("{w}", {i}, {j})'],
        lambda a, b, c, n, i, j, w, **_: [(n // b,), (a > c, False), (w[i:j],)],
    ),
    _prints(
        "length_against",
        ['GAUGE("{v}")', "UNDER({a}, {b}), UNDER({c}, {c})", 'FUSE({n}, "{w}", {a})'],
        lambda a, b, n, v, w, **_: [(len(v),), (a < b, False), (f"{n}{w}{a}",)],
    ),
    _prints(
        "item_then_match",
        ["PLUCK(STRAND({a}, {b}, {c}, {n}), {i})", "AKIN({c}, {c}), AKIN({n}, {a})"],
        lambda a, b, c, n, i, **_: [([a, b, c, n][i],), (True, False)],
    ),
    _prints(
        "scaled_gap",
        ["PARE(WEAVE({n}, {a}), {b})", "APEX({b}, {n}, {c})"],
        lambda a, b, n, **_: [((n - a) * b,), (n,)],
    ),
    _prints(
        "halved_sum",
        ["HALVE(SHATTER({n}, {a}), {b})", "NADIR({n}, {a}, {c})"],
        lambda a, b, c, n, **_: [((n + a) // b,), (min(a, c),)],
    ),
    _prints(
        "rest_as_text",
        ['FUSE("{v}", RESIDUE({n}, {a}))', "OVER({n}, {a}), OVER({a}, {a})"],
        lambda a, n, v, **_: [(f"{v}{n % a}",), (True, False)],
    ),
    _prints(
        "part_and_its_length",
        ["CARVE(STRAND({a}, {n}, {b}, {c}), {i}, {j})", 'GAUGE("{v}")'],
        lambda a, b, c, n, i, j, v, **_: [([a, n, b, c][i:j],), (len(v),)],
    ),
    _prints(
        "letter_then_order",
        ['PLUCK("{w}", {j})', "UNDER({n}, {c}), UNDER({c}, {c})", "PARE({n}, {c})"],
        lambda c, n, j, w, **_: [(w[j],), (False, False), (n * c,)],
    ),
    _prints(
        "sum_then_match",
        ["SHATTER({n}, {b})", "AKIN({a}, {b}), AKIN({n}, {n})", "RESIDUE({n}, {c})"],
        lambda b, c, n, **_: [(n + b,), (False, True), (n % c,)],
    ),
    _prints(
        "extremes_apart",
        ["WEAVE(APEX({a}, {n}), NADIR({b}, {c}))", 'GAUGE("{v}")'],
        lambda b, c, n, v, **_: [(n - min(b, c),), (len(v),)],
    ),
    _prints(
        "two_letters_joined",
        ['FUSE(PLUCK("{w}", {i}), {n}, "{v}")', "HALVE({n}, {c})"],
        lambda c, n, i, v, w, **_: [(f"{w[i]}{n}{v}",), (n // c,)],
    ),
    _prints(
        "list_of_results",
        ["STRAND(SHATTER({a}, {b}), WEAVE({n}, {c}))", "UNDER({a}, {n}), UNDER({n}, {n})"],
        lambda a, b, c, n, **_: [([a + b, n - c],), (True, False)],
    ),
    _prints(
        "slice_then_smaller",
        ['CARVE("{w}", {i}, {j})', "NADIR({c}, {b}, {n})", "AKIN({b}, {a}), AKIN({a}, {a})"],
        lambda b, c, i, j, w, **_: [(w[i:j],), (min(b, c),), (False, True)],
    ),
    _prints(
        "larger_times",
        ["PARE(APEX({a}, {b}), {c})", "OVER({b}, {n}), OVER({n}, {n})"],
        lambda a, b, c, **_: [(max(a, b) * c,), (False, False)],
    ),
    _prints(
        "length_times",
        ['PARE(GAUGE("{v}"), {a})', "RESIDUE({n}, {b})", 'PLUCK("{w}", {i})'],
        lambda a, b, n, i, v, w, **_: [(len(v) * a,), (n % b,), (w[i],)],
    ),
    _prints(
        "share_in_a_list",
        ["STRAND({a}, HALVE({n}, {b}), {c})", "OVER({c}, {a}), OVER({a}, {a})"],
        lambda a, b, c, n, **_: [([a, n // b, c],), (c > a, False)],
    ),
    _prints(
        "gap_as_text",
        ['FUSE(WEAVE({n}, {b}), "{v}", {c})', "AKIN({n}, {n}), AKIN({c}, {b})"],
        lambda b, c, n, v, **_: [(f"{n - b}{v}{c}",), (True, False)],
    ),
    _prints(
        "slice_then_sum",
        ['CARVE("{w}", {i}, {j})', "SHATTER(APEX({a}, {c}), {n})"],
        lambda a, c, n, i, j, w, **_: [(w[i:j],), (max(a, c) + n,)],
    ),
    _prints(
        "rest_of_smaller",
        ["RESIDUE({n}, NADIR({a}, {b}))", "UNDER({c}, {a}), UNDER({b}, {b})", "{n}"],
        lambda a, b, c, n, **_: [(n % min(a, b),), (c < a, False), (n,)],
    ),
    _prints(
        "length_then_larger",
        ["GAUGE(STRAND({a}, {b}, {a}))", "APEX({n}, {c}, {a})", "HALVE({n}, {a})"],
        lambda a, n, **_: [(3,), (n,), (n // a,)],
    ),
    _prints(
        "letter_then_gap",
        ['PLUCK("{w}", {j})', "WEAVE({a}, {n})", "OVER({a}, {b}), OVER({b}, {b})"],
        lambda a, b, n, j, w, **_: [(w[j],), (a - n,), (a > b, False)],
    ),
    _prints(
        "smaller_as_text",
        ['FUSE(NADIR({a}, {b}), "{v}")', "SHATTER(PARE({b}, {c}), {n})"],
        lambda a, b, c, n, v, **_: [(f"{min(a, b)}{v}",), (b * c + n,)],
    ),
    _prints(
        "slice_then_rest",
        ['CARVE("{w}", {i}, {j})', "RESIDUE({n}, {a})", "UNDER({b}, {a}), UNDER({a}, {a})"],
        lambda a, b, n, i, j, w, **_: [(w[i:j],), (n % a,), (b < a, False)],
    ),
)
