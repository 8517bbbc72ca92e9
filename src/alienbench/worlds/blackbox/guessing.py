"""The answers that need neither the manual nor a probe: one constant, and an echo."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from alienbench.core.wording import clipped
from alienbench.worlds.blackbox.predictions import Prediction, comparable, same_output, shown

_MOST_SHARE = 0.5 + 1e-9  # one family may be guessed whole: `trusting` scores as much


def floors(pool: Sequence[Prediction], asked: Sequence[Prediction]) -> dict[str, float]:
    """Return what each answer scores on the tasks `asked`, in percent."""
    commonest = _best_constant(pool)[0]
    hits = {
        "the commonest output": sum(comparable(task.output) == commonest for task in asked),
        "echoing the input": sum(same_output(task.input, task.output) for task in asked),
    }
    return {strategy: 100 * count / len(asked) for strategy, count in hits.items()}


def why_guessable(pool: Sequence[Prediction]) -> str | None:
    """Return which answer would pass most of an exam, and what to change, or None."""
    if not pool:
        return None
    constant, share = _best_constant(pool)
    if share > _MOST_SHARE:
        return (
            f"the constant answer {clipped(shown(constant), 100)!r} would pass {share:.0%} of an "
            "exam: remove inputs with that output, or add others, until at most half have it. "
            "If the command misses its input or a file, give it {input} or `files`"
        )
    echoed = sum(weight for t, weight in _weighted(pool) if same_output(t.input, t.output))
    if echoed > _MOST_SHARE:
        return (
            f"echoing the input would pass {echoed:.0%} of an exam: remove inputs that come back "
            "unchanged, or add others, until at most half do. For a filter, give inputs of "
            "several lines"
        )
    return None


def _best_constant(pool: Sequence[Prediction]) -> tuple[str, float]:
    shares: dict[str, float] = defaultdict(float)
    for task, weight in _weighted(pool):
        shares[comparable(task.output)] += weight
    return max(shares.items(), key=lambda item: item[1])


def _weighted(pool: Sequence[Prediction]) -> list[tuple[Prediction, float]]:
    """Return each task with its weight in an exam, where all families have the same."""
    sizes = Counter(task.family for task in pool)
    return [(task, 1 / (len(sizes) * sizes[task.family])) for task in pool]
