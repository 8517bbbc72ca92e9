"""`report.html` and the public page: one file each, with no script, which loads nothing."""

from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from alienbench.analysis.report import arms, figures, headline, leads, phrases, systems, tables
from alienbench.analysis.report.casebook import Casebook
from alienbench.analysis.report.links import statement
from alienbench.analysis.report.public import Public
from alienbench.analysis.scoring.groups import grouped
from alienbench.analysis.scoring.horizon import DEFINITION
from alienbench.analysis.scoring.marks import explanation
from alienbench.analysis.scoring.results import Results, Summary
from alienbench.analysis.scoring.rows import total
from alienbench.core.wording import counted, printable


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("alienbench.analysis.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "arms": arms,
        "figures": figures,
        "headline": headline,
        "phrases": phrases,
        "systems": systems,
        "tables": tables,
        "verdict": leads.verdict,
        "horizon_verdicts": headline.horizon_verdicts,
        "horizon_definition": DEFINITION,
        "counted": counted,
        "explanation": explanation,
        "statement": statement,
        "image": _image,
    }
    return environment


def as_page(results: Results, casebook: Casebook | None = None) -> str:
    rows = {entry.metrics.label: entry.group.members[0].row for entry in results.entries}
    cases = (casebook or Casebook(results)).cases()
    return _rendered(
        "report.html.j2",
        results.summary,
        figures.panels(results),
        settings={label: row.agent_settings for label, row in rows.items()},
        entries=results.kinds,
        runs=list(dict.fromkeys(row.run for row in results.summary.trajectories)),
        missed=_missed(results),
        cases=cases,
        case_of={case.fingerprint: case for each in cases.values() for case in each},
    )


def as_public_page(public: Public) -> str:
    panels = figures.panels_of(public.summary.groups, {})
    return _rendered("overview.html.j2", public.summary, panels, settings=public.settings)


def _rendered(name: str, summary: Summary, panels: Iterable[figures.Panel], **more: Any) -> str:
    contests = leads.leads(summary)
    order = [g.label for lead in contests for g in lead.rivals] + [g.label for g in summary.groups]
    by_label = grouped(summary.groups, lambda group: group.label)
    page = (
        _environment()
        .get_template(name)
        .render(
            summary=summary,
            leads=contests,
            kinds=grouped(summary.groups, lambda group: group.kind),
            by_label={label: by_label[label] for label in order},
            tally=total([group.tally for group in summary.groups]),
            panels=grouped(panels, lambda panel: panel.groups[0].kind),
            **more,
        )
    )
    return printable(page)


def _missed(results: Results) -> dict[str, dict[str, list[systems.Missed]]]:
    """Return the rules that were never found in each system's first arm, by label and kind."""
    missed: dict[str, dict[str, list[systems.Missed]]] = {}
    arms_of = grouped(results.entries, lambda entry: (entry.metrics.label, entry.metrics.kind))
    for (label, kind), entries in arms_of.items():
        if worlds := systems.never_found(entries[0].group):
            missed.setdefault(label, {})[kind] = worlds
    return missed


def _image(panel: figures.Panel) -> str:
    return f"data:image/svg+xml;base64,{b64encode(panel.render('svg')).decode('ascii')}"
