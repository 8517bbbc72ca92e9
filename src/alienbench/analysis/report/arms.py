"""What each arm is, and what it shows when it is set against the agent's first arm."""

from collections.abc import Sequence
from dataclasses import dataclass

from alienbench.analysis.report import phrases
from alienbench.analysis.report.leads import first_arms
from alienbench.analysis.report.tables import Table, noted
from alienbench.analysis.scoring.comparisons import Comparison
from alienbench.analysis.scoring.groups import grouped
from alienbench.analysis.scoring.marks import starred
from alienbench.analysis.scoring.metrics import Metrics
from alienbench.analysis.scoring.statistics import Estimate
from alienbench.core.wording import counted
from alienbench.protocol.settings import Arm

_EXPLORING = "exploring"
# For each arm, in the order shown: its sentence, and what sets it apart from `autonomous`.
_ARMS = {
    "autonomous": ("The agent chooses its own probes and sees their results.", ""),
    "direct": ("It takes the exam straight after the manual, with no probe.", _EXPLORING),
    "no-feedback": ("It has as many turns to think, but no probe.", "feedback"),
    "fixed": ("It is given a fixed list of probes, and chooses none.", "choosing probes"),
    "replay": (
        "It is shown its own probes and their results again, without its reasoning.",
        "its own reasoning",
    ),
    "replay of best": (
        "It is shown the probes of its best trajectory, without the reasoning. Set against that "
        "best one, which favours autonomy.",
        "its own reasoning",
    ),
    "open-book": ("It is told every rule, and does not explore.", "being told the rules"),
    "open-book-after": ("It explores, and is then told every rule.", "being told the rules"),
}


@dataclass(frozen=True)
class Effect:
    """The points that something added to one system's score: with it, minus without it."""

    cause: str
    points: Estimate | None
    score: float | None  # of the arm, in what was paired
    marked: bool
    remark: str = ""

    def __str__(self) -> str:
        if self.points is None:
            return self.remark
        shown = phrases.number(abs(self.points.mean))
        verb = "lost" if self.points.mean < 0 and shown != "0.0" else "added"
        return f"{self.cause} {verb} {starred(shown, self.marked)} {self.remark}".strip()


def exploring_added(group: Metrics, comparisons: Sequence[Comparison]) -> Effect | None:
    """Return an autonomous group's gain over the `direct` arm, or else over its own M0."""
    if group.arm is not Arm.AUTONOMOUS:
        return None
    for c in comparisons:
        is_its = (c.kind, c.second, c.second_arm) == (group.kind, group.label, group.arm_name)
        if is_its and c.between == "arms" and c.first_arm == Arm.DIRECT and c.difference:
            return Effect(
                _EXPLORING, c.difference.negated(), c.second_mean, c.marked, "over direct"
            )
    return _gain(group) if group.gain and group.milestone_numbers[0] == 0 else None


def _gain(group: Metrics) -> Effect:
    first, score = group.milestone_numbers[0], group.mean.mean if group.mean else None
    cause = _EXPLORING if group.arm is Arm.AUTONOMOUS else "the rounds"
    marked = group.marked or any(mark.milestone == first for mark in group.marks)
    remark = f"since M{first}" if group.gain else "it took one exam" if group.mean else "no score"
    return Effect(cause, group.gain, score, marked, remark)


def _effect(c: Comparison) -> Effect:
    if c.difference is None:
        return Effect("", None, None, False, f"not paired, as {c.not_paired_because}")
    remarks = [f"against {c.second}"] * (c.first != c.second)
    if c.worlds_left_out:
        remarks.append(f"in {counted(c.difference.worlds, 'world')}")
    if c.second_arm != Arm.AUTONOMOUS:
        remarks.append(f"over {c.second_arm}")
        return Effect("this arm", c.difference, c.first_mean, c.marked, " ".join(remarks))
    # The open-book arms have more than `autonomous` has, and the others less.
    has_more = c.first_arm in (Arm.OPEN_BOOK, Arm.OPEN_BOOK_AFTER)
    points = c.difference if has_more else c.difference.negated()
    return Effect(_ARMS[c.first_arm][1], points, c.first_mean, c.marked, " ".join(remarks))


def effects(groups: Sequence[Metrics], comparisons: Sequence[Comparison]) -> Table | None:
    """Return each arm's sentence, and what it shows of each system, in one kind of world.

    None if there is neither a second arm nor a second exam to compare with.
    """
    order = list(dict.fromkeys(group.label for group in groups))
    own = [c for c in comparisons if c.kind == groups[0].kind and c.between == "arms"]
    own = sorted((c for c in own if c.first in order), key=lambda c: order.index(c.first))
    if not own and not any(group.gain for group in groups):
        return None
    compared = {(c.first, c.first_arm) for c in own}
    found = [(g.arm_name, g.label, _gain(g)) for g in first_arms(groups)]
    found = [each for each in found if (each[1], each[0]) not in compared]
    found += [(c.first_arm, c.first, _effect(c)) for c in own]
    by_arm = grouped(found, lambda each: each[0])
    rows = []
    for arm in (arm for arm in _ARMS if arm in by_arm):
        rows.append([f"{arm}: {_ARMS[arm][0]}"])
        rows += [
            [
                f"{label}: {effect}",
                phrases.bounds(effect.points, is_difference=True),
                phrases.established(effect.points),
                phrases.number(effect.score),
            ]
            for _, label, effect in by_arm[arm]
        ]
    note = (
        "The interval is that of the points added, paired with the autonomous arm or with M0, the "
        "exam before any probe. Established: it excludes 0. Score: the arm's own % correct. "
        + phrases.basis([effect.points for *_, effect in found])
    )
    note = noted(note, (effect.marked for *_, effect in found))
    columns = ["", "95% interval", "established", "score"]
    return Table("What exploring added, arm by arm, in points", columns, rows, note)
