"""The headline table as Markdown, LaTeX and CSV. In each, a name stays text."""

import re
from collections.abc import Iterable, Sequence

from alienbench.analysis.report import phrases
from alienbench.analysis.report.cells import Cell, csv_line
from alienbench.analysis.report.headline import NOTE, HeadlineRow, headline_rows
from alienbench.analysis.report.leads import leads, verdict
from alienbench.analysis.scoring.results import Summary
from alienbench.analysis.scoring.statistics import Estimate

_COLUMNS = ("System", "Worlds", "Score", "95% interval", "Behind", "Exploring added", "Cost")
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


def _notes(summary: Summary) -> list[str]:
    verdicts = [f"{lead.kind}: {verdict(lead)}" for lead in leads(summary)]
    basis = phrases.basis([group.mean for group in summary.groups])
    own = "A score's own interval does not show who leads: the paired one does."
    return [*verdicts, f"{NOTE} {own} {basis}".strip(), *summary.warnings]


def as_markdown(summary: Summary) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(_markdown, cells))} |"

    lines = [line(["Kind of world", *_COLUMNS]), "|---|---|" + "--:|" * (len(_COLUMNS) - 1)]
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
    lines += [r"\begin{tabular}{p{0.24\linewidth}" + "r" * (len(_COLUMNS) - 1) + "}"]
    lines += [r"\hline", line(_COLUMNS)]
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
        _record(row, lead.rivals[0].label, lead.has_leader)
        for lead in leads(summary)
        for row in headline_rows(lead, summary)
    ]
    return "".join(map(csv_line, [records[0].keys(), *(each.values() for each in records)]))


def _record(row: HeadlineRow, first: str, has_leader: bool) -> dict[str, Cell]:
    group, added = row.group, row.added
    return {
        "kind": group.kind,
        "system": group.label,
        "arm": group.arm_name,
        "reference": int(row.is_reference),
        "leads": int(has_leader and group.label == first),
        **_numbers("score", group.mean),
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
    }


def _numbers(name: str, found: Estimate | None) -> dict[str, Cell]:
    """Return an estimate's columns. Equal values give no interval, rather than one of no width."""
    interval = found.interval if found and found.interval and found.interval.has_width else None
    values = found and found.mean, interval and interval.low, interval and interval.high
    mean, low, high = (None if value is None else round(value, 4) + 0.0 for value in values)
    return {
        name: mean,
        f"{name}_low": low,
        f"{name}_high": high,
        f"{name}_interval_over": interval.over if interval else None,
        f"{name}_worlds": found.worlds if found else None,
    }
