"""The report as plain text, 80 columns wide. A name or a number is moved, and never cut."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from alienbench.analysis.report import arms, headline, leads, phrases, tables
from alienbench.analysis.report.tables import Table
from alienbench.analysis.scoring.groups import grouped
from alienbench.analysis.scoring.horizon import DEFINITION
from alienbench.analysis.scoring.results import Entry, Results, Summary
from alienbench.core.wording import printable
from alienbench.core.world import Outcome

WIDTH = 80
_GAP = "  "
_ROOM_FOR_NAMES = 28  # always kept; a longer name that does not fit gets a line of its own


def as_text(results: Results, *, full: bool) -> str:
    """Return the scores as text. The `full` report adds the diagnosis and the cost."""
    blocks = [
        block
        for kind, entries in results.kinds.items()
        for block in _kind(results, kind, entries, full)
    ]
    if gaps := results.summary.split_gaps:
        blocks.append(laid_out(tables.split_gaps(gaps)))
    if full and (horizons := results.summary.horizons):
        lines = (_wrapped(f"{horizon.kind}, {horizon.in_words}", _GAP) for horizon in horizons)
        blocks.append("\n".join(["Exploration horizons of all arms", *lines]))
    if full and (found := results.summary.rank_correlations):
        blocks.append(laid_out(tables.correlations(found)))
    blocks += map(_wrapped, results.summary.warnings)
    blocks.append(_conclusion(results.summary))
    return printable("\n\n".join(blocks))


def _conclusion(summary: Summary) -> str:
    """Return who leads. It comes last, where a terminal leaves it in view."""
    verdicts = [(lead.kind, leads.verdict(lead)) for lead in leads.leads(summary)]
    verdicts += headline.horizon_verdicts(summary).items()
    lines = [
        "\n".join([_wrapped(f"{kind}: {said}"), *(_wrapped(line, _GAP) for line in said.lines)])
        for kind, said in verdicts
    ]
    lines += [_wrapped(DEFINITION)] * bool(summary.horizons)
    for label, groups in grouped(summary.groups, lambda group: group.label).items():
        if unreadable := phrases.unreadable(groups):
            lines.append(_wrapped(f"Rule reports of {label}: {unreadable}, and are not scored."))
    if any(group.tally.calls for group in summary.groups):
        lines.append(_wrapped(f"Total cost: {phrases.total_cost(summary.groups)}."))
    return f"Who leads\n{'=' * WIDTH}\n" + "\n\n".join(lines)


def _kind(results: Results, kind: str, entries: Sequence[Entry], full: bool) -> Iterator[str]:
    groups = [entry.metrics for entry in entries]
    yield f"{_wrapped(f'{kind}: {phrases.scope(entries)}')}\n{'=' * WIDTH}"
    yield from (laid_out(tables.curves(entry)) for entry in entries)
    yield laid_out(tables.end_points(groups))
    yield "\n".join(map(_wrapped, phrases.baseline_lines(groups)))
    shown = [tables.families(groups)]
    comparisons = [c for c in results.summary.comparisons if c.kind == kind]
    if effects := arms.effects(groups, comparisons):
        shown.append(effects)
    if between_systems := [c for c in comparisons if c.between != "arms"]:
        shown.append(tables.differences(between_systems))
    if full:
        shown += [tables.ranking(r) for r in results.summary.rankings if r.kind == kind]
        diagnosis = (tables.progress, tables.stages, tables.losses, tables.rule_reports)
        shown += [table(groups) for table in diagnosis]
    judged = sum(g.tally.outcomes[o] for g in groups for o in (Outcome.CORRECT, Outcome.WRONG))
    if full or judged < sum(g.tally.answers_due + g.tally.faults for g in groups):
        shown.append(tables.failures(groups))
    if full or any(group.tally.calls for group in groups):
        shown.append(tables.costs(groups))
    yield from map(laid_out, shown)


def laid_out(table: Table) -> str:
    """Return a table as text. Columns that do not fit continue in a further block below."""
    rows = [table.columns, *table.rows]
    whole = [row for row in rows if len(row) > 1]
    indent = _GAP * (1 if len(whole) == len(rows) else 2)
    widths = [max(map(cell_len, column)) for column in zip(*whole, strict=True)]
    room = WIDTH - len(indent) - min(widths[0], _ROOM_FOR_NAMES)
    blocks: list[list[int]] = [[]]
    for column in range(1, len(widths)):
        if blocks[-1] and sum(len(_GAP) + widths[i] for i in [*blocks[-1], column]) > room:
            blocks.append([])
        blocks[-1].append(column)
    lines = [_wrapped(table.title)]
    for block in blocks:
        for row in rows:
            if len(row) == 1:
                lines.append(_wrapped(row[0], _GAP))
                continue
            cells = "".join(_GAP + " " * (widths[i] - cell_len(row[i])) + row[i] for i in block)
            names = min(widths[0], WIDTH - len(indent) - cell_len(cells))
            if cell_len(row[0]) > names:
                lines += [_wrapped(row[0], indent), indent + " " * names + cells]
            else:
                lines.append(indent + row[0] + " " * (names - cell_len(row[0])) + cells)
    return "\n".join([*lines, *([_wrapped(table.note, _GAP)] if table.note else [])])


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
