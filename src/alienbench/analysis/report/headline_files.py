"""The headline table as Markdown, LaTeX and CSV. In each, a name stays text."""

import re
from collections.abc import Iterable, Sequence

from alienbench.analysis.report import phrases
from alienbench.analysis.report.cells import Cell, csv_line
from alienbench.analysis.report.headline import (
    TERMS,
    HeadlineRow,
    first_horizons,
    headline_rows,
    horizon_verdicts,
)
from alienbench.analysis.report.leads import Lead, leads, verdict
from alienbench.analysis.scoring.horizon import DEFINITION, Horizon
from alienbench.analysis.scoring.marks import STAR, footnote, starred
from alienbench.analysis.scoring.metrics import Metrics
from alienbench.analysis.scoring.results import Summary
from alienbench.analysis.scoring.statistics import Estimate
from alienbench.protocol.settings import Arm

_COLUMNS = ("System", "Worlds", "Score", "95% interval", "Behind", "Exploring added", "Cost")
_HORIZON_COLUMNS = ("Kind of world", "System", "Exploration horizon", "Interval", "Worlds")
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    # After the `\\` that ends a row, these would be read as its options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
} | {sign: f"\\{sign}" for sign in "&%$#_{}"}


def _cells(row: HeadlineRow) -> list[str]:
    group, (behind, doubt) = row.group, row.margin
    interval = phrases.bounds(group.mean)
    if len(group.fingerprints) == 1 and interval[0].isdigit():
        interval += " (this world only)"
    worlds = f"{len(group.fingerprints):,}"
    margin = behind and f"{behind} ({doubt})"
    return [row.name, worlds, row.score, interval, margin, row.gain, phrases.dollars(row.cost)]


def _horizon_rows(summary: Summary) -> list[list[str]]:
    return [
        [
            h.kind,
            h.label + f" ({h.arm_name} arm)" * (h.arm_name != Arm.AUTONOMOUS),
            starred(str(h.crossing), h.marked),
            h.interval_in_words,
            f"{h.worlds:,}",
        ]
        for h in first_horizons(summary)
    ]


def _notes(summary: Summary) -> list[str]:
    contests = leads(summary)
    notes = [f"{kind}: {said}" for kind, said in horizon_verdicts(summary).items()]
    notes += [DEFINITION] * bool(notes)
    # A sentence on each level of a ladder would push the table off its page.
    apart = (lead for lead in contests if not _horizon_of(lead.rivals[0], summary))
    notes += [f"{lead.kind}: {verdict(lead)}" for lead in apart]
    shown = [group for lead in contests for group in (*lead.rivals, *lead.references)]
    terms = " ".join(f"{term}: {meaning}" for term, meaning in TERMS.items())
    own = "A score's own interval does not show who leads: the paired one does."
    notes.append(f"{terms} {own} {phrases.basis([group.mean for group in shown])}".strip())
    notes.append(footnote([mark for group in summary.groups for mark in group.marks]))
    return [*filter(None, notes), *(w for w in summary.warnings if not w.startswith(STAR))]


def as_markdown(summary: Summary) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(_markdown, cells))} |"

    lines = []
    if horizons := _horizon_rows(summary):
        lines += [line(_HORIZON_COLUMNS), "|---" * len(_HORIZON_COLUMNS) + "|"]
        lines += [*map(line, horizons), ""]
    lines += [line(["Kind of world", *_COLUMNS]), "|---|---|" + "--:|" * (len(_COLUMNS) - 1)]
    for lead in leads(summary):
        lines += [line([lead.kind, *_cells(row)]) for row in headline_rows(lead, summary)]
    return "\n\n".join(["\n".join(lines), *map(_markdown, _notes(summary))]) + "\n"


def _markdown(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]|~$#]", r"\\\g<0>", text)
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_latex(summary: Summary) -> str:
    """Return a `table` environment that needs no package."""

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(_latex, cells)) + r" \\"

    lines = [r"\begin{table}", r"\centering\scriptsize\setlength{\tabcolsep}{3pt}"]
    if horizons := _horizon_rows(summary):
        lines += [r"\begin{tabular}{lp{0.24\linewidth}lp{0.26\linewidth}r}", r"\hline"]
        lines += [line(_HORIZON_COLUMNS), r"\hline", *map(line, horizons)]
        lines += [r"\hline", r"\end{tabular}\par\medskip"]
    lines += [r"\begin{tabular}{p{0.2\linewidth}" + "r" * (len(_COLUMNS) - 1) + "}"]
    stacked = line(_COLUMNS).replace("Exploring added", r"\shortstack[r]{Exploring\\added}")
    lines += [r"\hline", stacked]
    for lead in leads(summary):
        kind = rf"\multicolumn{{{len(_COLUMNS)}}}{{l}}{{\textbf{{{_latex(lead.kind)}}}}} \\"
        lines += [r"\hline", kind, *(line(_cells(row)) for row in headline_rows(lead, summary))]
    lines += [r"\hline", r"\end{tabular}", r"\par\medskip\raggedright"]
    lines += [rf"{_latex(note)}\par" for note in _notes(summary)]
    return "\n".join([*lines, r"\caption{Scores on alienbench.}", r"\end{table}"]) + "\n"


def _latex(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in text)
    return re.sub("-(?=-)", "-{}", escaped)  # or `--max-tokens` would begin with a dash


def as_csv(summary: Summary) -> str:
    records = [
        _record(row, lead, _horizon_of(row.group, summary))
        for lead in leads(summary)
        for row in headline_rows(lead, summary)
    ]
    return csv_line(records[0]) + "".join(csv_line(record.values()) for record in records)


def _record(row: HeadlineRow, lead: Lead, horizon: Horizon | None) -> dict[str, Cell]:
    group, added, first = row.group, row.added, lead.rivals[0].label
    return {
        "kind": group.kind,
        "system": group.label,
        "arm": group.arm_name,
        "reference": int(row.is_reference),
        "leads": int(lead.has_leader and group.label == first),
        **_numbers("score", group.mean, least=0),
        "marked": int(group.marked),
        "complete": int(group.scored == group.planned),
        "scored": group.scored,
        "planned": group.planned,
        "compared_with": first if row.behind else None,
        **_numbers("behind", row.behind),
        "behind_established": int(row.behind.is_established) if row.behind else None,
        "behind_marked": int(row.is_behind_marked) if row.behind else None,
        **_numbers("exploring_added", added.points if added else None),
        "exploring_added_basis": added.remark if added else None,
        "exploring_added_marked": int(added.marked) if added else None,
        "cost": None if row.cost is None else round(row.cost, 6),
        "horizon": str(horizon.crossing) if horizon else None,
        "horizon_interval": horizon.interval_in_words if horizon else None,
    }


def _horizon_of(group: Metrics, summary: Summary) -> Horizon | None:
    """Return the horizon of the ladder that a group is a level of, if there is one."""
    ladder = group.kind.replace(f"-{group.level}", "", 1).partition(" [")[0]
    for h in summary.horizons:
        is_its = (h.label, h.arm_name) == (group.label, group.arm_name) and group.level in h.levels
        if is_its and h.kind.partition(" [")[0] == ladder:
            return h
    return None


def _numbers(name: str, found: Estimate | None, least: float = -100) -> dict[str, Cell]:
    """Return an estimate's columns. Its interval is cut to the scale; equal values give none."""
    interval = found.interval if found and found.interval and found.interval.has_width else None
    ends = (max(interval.low, least), min(interval.high, 100)) if interval else (None, None)
    values = found.mean if found else None, *ends
    mean, low, high = (None if value is None else round(value, 4) + 0.0 for value in values)
    return {
        name: mean,
        f"{name}_low": low,
        f"{name}_high": high,
        f"{name}_interval_over": interval.over if interval else None,
        f"{name}_worlds": found.worlds if found else None,
    }
