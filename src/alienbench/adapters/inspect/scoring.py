"""Scores and metrics. The episode has judged every answer: these only count."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import nan, sqrt
from statistics import fmean, variance

from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState
from inspect_ai.util import StoreModel
from pydantic import Field

from alienbench.analysis.scoring.marks import STAR, Exam, explanation, marks_of, on_end_point
from alienbench.core.names import WorldName
from alienbench.core.world import Outcome


class Tally(StoreModel):
    """What a trajectory leaves for the scorers."""

    exams: dict[str, dict[str, int]] = Field(default_factory=dict)  # answers, by their outcome
    no_probe_ran: bool = False
    complete: bool = False
    cause: str = "a limit or an operator stopped it"  # if it is not complete


@metric(scores="unreduced")
def by_world() -> Metric:
    """Means and standard errors with the world as the cluster, for each series apart."""

    def compute(scores: list[SampleScore]) -> Value:
        described = [(score, score.sample_metadata or {}) for score in scores]
        has_editions = len({metadata["generator"] for _, metadata in described}) > 1
        groups = defaultdict(list)
        for score, metadata in described:
            label = WorldName.of(metadata["world"]).population
            groups[label + f" [generator={metadata['generator']}]" * has_editions].append(score)
        return {
            f"{label}/{name}" if len(groups) > 1 else name: value
            for label in sorted(groups)
            for name, value in _statistics(groups[label]).items()
        }

    return compute


def _statistics(scores: Sequence[SampleScore]) -> dict[str, float]:
    worlds = defaultdict(list)
    for score in scores:
        worlds[score.sample_id].append(score.score.as_dict())
    curves = [curve for own in worlds.values() for curve in own]
    missing = sum(curve["end"] is None for curve in curves)
    counts = {"worlds": len(worlds), "trajectories": len(curves) - missing, "missing": missing}
    if missing:
        # The rest are no fair sample: a limit, for example, drops those that thought longest.
        return {"mean": nan, "stderr": nan, **counts}
    figures = {}
    for key in curves[0]:
        means = [fmean(float(curve[key] or 0) for curve in own) for own in worlds.values()]
        mean, stderr = ("mean", "stderr") if key == "end" else (key, f"{key}_stderr")
        figures[mean] = fmean(means)
        figures[stderr] = sqrt(variance(means) / len(means)) if len(means) > 1 else nan
    return figures | counts | _marks(scores)


def _marks(scores: Sequence[SampleScore]) -> dict[str, float]:
    """Return the percent of unjudged answers, in all and by cause, if it is high enough to flag."""
    exams = [_by_milestone((score.score.metadata or {})["exams"]) for score in scores]
    if not (marks := on_end_point(marks_of(exams), max(exams[0]))):
        return {}
    worst = max(marks, key=lambda mark: mark.percent)
    causes = {f"marked_{cause}": 100 * n / worst.answers for cause, n in worst.causes.items()}
    return {"marked": worst.percent} | causes


def _by_milestone(exams: Mapping[str, Mapping[str, int]]) -> dict[int, Exam]:
    return {
        int(name.removeprefix("M")): {Outcome(outcome): n for outcome, n in exam.items()}
        for name, exam in exams.items()
    }


@metric(scores="unreduced")
def totals() -> Metric:
    def compute(scores: list[SampleScore]) -> Value:
        total: Counter[str] = Counter()
        for score in scores:
            total.update(score.score.as_dict())
        return total

    return compute


@scorer(metrics=[by_world()])
def milestones() -> Scorer:
    """Percent correct at the end point, and at each exam."""

    async def score(state: TaskState, target: Target) -> Score:
        tally = state.store_as(Tally)
        if not tally.complete:
            # Not NaN, which Inspect would hide from the metric.
            return Score(value={"end": None}, explanation=f"Missing: {tally.cause}")
        curve = {
            name: 100 * exam.get(Outcome.CORRECT, 0) / sum(exam.values())
            for name, exam in tally.exams.items()
        }
        marks = marks_of([_by_milestone(tally.exams)])
        return Score(
            value={"end": [*curve.values()][-1], **curve},
            explanation=f"{STAR} {explanation(marks)}" if marks else None,
            metadata={"exams": tally.exams},
        )

    return score


@scorer(metrics=[totals()])
def outcomes() -> Scorer:
    """The answers of all exams, by how they ended."""

    async def score(state: TaskState, target: Target) -> Score:
        tally = state.store_as(Tally)
        if not tally.complete:
            # To Inspect a sample that met a limit is a success, which it would never retry.
            raise RuntimeError(f"the trajectory is incomplete: {tally.cause}")
        counts = {
            outcome.value: sum(exam.get(outcome, 0) for exam in tally.exams.values())
            for outcome in Outcome
            if outcome is not Outcome.OUT_OF_TIME  # here a timeout is a fault
        }
        return Score(value=counts | {"no_probe_ran": int(tally.no_probe_ran)})

    return score
