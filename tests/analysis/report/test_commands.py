"""`alienbench report` and `alienbench regrade`, and that a model's text stays text."""

import csv
import json
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markupsafe import escape
from support.scripted_agents import Scripted, knowing, run
from typer.testing import CliRunner

from alienbench import InputError
from alienbench.agents.agent import AgentSpec
from alienbench.analysis.report.answers_csv import write_answers
from alienbench.analysis.report.page import as_page
from alienbench.analysis.report.story import excerpt
from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.cli import app
from alienbench.protocol.messages import ToolCall, Turn
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.storage.folder import RunFolder

WORLD = "aliencode-tiny:1"
MARKUP = '=1+1 </pre><script>alert(1)</script><img src="x"> [bold]\x1b[31m\ud800\x00 {{ 7*7 }}'
NAME = "_<b>[red]$\\x{$\x1b[1m"


def alienbench(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


async def in_markup(conversation):
    probes = not conversation.closed_book and conversation.probes_left
    return Turn(text=MARKUP, calls=(ToolCall(id="call", probe=MARKUP),) if probes else ())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    agents = AgentSpec(NAME, lambda world: Scripted(in_markup)), knowing("model", {WORLD: 70})
    settings = Settings(rounds=1, probes=2, answers=2, tasks=5)
    study = {"arms": [Arm.AUTONOMOUS, Arm.DIRECT], "trajectories": 2, "settings": settings}
    return run(tmp_path_factory.mktemp("run"), [WORLD], *agents, **study).path


@pytest.fixture(scope="module")
def report(folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    return out, alienbench("report", folder, "--out", out)


def answers(out):
    with (out / "answers.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def summary(out):
    return json.loads((out / "summary.json").read_text(encoding="utf-8"))


def test_the_terminal_obeys_nothing(report):
    _, result = report
    assert result.exit_code == 0
    assert "\x1b" not in result.stdout
    assert "_<b>[red]$\\x{$\\x1b[1m" in result.stdout


def test_the_page_runs_and_loads_nothing(report):
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((report[0] / "report.html").read_text(encoding="utf-8"))
    assert not {"script", "link", "iframe", "object"} & {tag for tag, _ in tags}
    links = [value for _, at in tags for name, value in at.items() if name in ("src", "href")]
    assert links
    assert all(link.startswith(("#", "data:image/svg+xml;base64,")) for link in links)
    assert any(text.startswith("=1+1 </pre><script>alert(1)</script>") for text in texts)
    assert any(text.startswith("_<b>[red]") for text in texts)


def test_the_csv_has_each_answer_and_no_formula(report):
    rows = answers(report[0])
    assert len(rows) == 2 * 2 * (2 + 1) * 5 * 2
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())
    assert sum(row["reply"].startswith("'=1+1") for row in rows) == len(rows) / 2
    assert {row["correct"] for row in rows if row["agent"] == "model"} == {"1"}


def test_figures(report, folder, tmp_path):
    made = sorted((report[0] / "figures").iterdir())
    assert [path.name for path in made] == [
        "arms-01-aliencode-tiny-1-world.svg",
        "curves-01-aliencode-tiny-1-world-autonomous.svg",
        "losses-01-aliencode-tiny-1-world.svg",
    ]
    assert all(ElementTree.parse(path).getroot().tag.endswith("svg") for path in made)
    alienbench("report", folder, "--out", tmp_path, "--figures", "pdf")
    assert (
        (tmp_path / "figures" / made[0].with_suffix(".pdf").name).read_bytes().startswith(b"%PDF")
    )


@pytest.mark.parametrize("text", ["a" * 900, '"' * 900, "世" * 900, "\x00" * 900])
def test_an_excerpt_is_bounded_in_bytes_of_the_page(text):
    kept = excerpt(f"{text}end", 300, keep_end=True)
    assert kept.startswith("[...]")
    assert kept.endswith("end")
    assert 250 < len(escape(kept).encode("utf-8")) <= 306


def copy_with(folder, path, change):
    shutil.copytree(folder, path)
    [journal] = path.glob("journals/*.model.autonomous.0.jsonl")
    journal.write_bytes(change(journal.read_bytes()))
    return path


def test_an_incomplete_run_exits_1_and_lists_its_holes(folder, tmp_path):
    def torn(data):
        return data[: data.rindex(b'"type":"answer"')]

    path, out = copy_with(folder, tmp_path / "run", torn), tmp_path / "out"
    result = alienbench("report", path, "--out", out)
    assert (result.exit_code, summary(out)["complete"]) == (1, False)
    [hole] = [row for row in answers(out) if row["outcome"] == "missing"]
    assert (hole["correct"], hole["scored"]) == ("", "0")
    html = (out / "report.html").read_text(encoding="utf-8")
    assert "1 of 120 answers" in html
    assert "only 3 of 4 trajectories count" in html
    assert all("incomplete" in figure.name for figure in (out / "figures").iterdir())


def test_answers_that_arrive_during_a_report_are_left_to_the_next(folder, tmp_path):
    path = copy_with(folder, tmp_path / "run", lambda data: data[: data.index(b"\n") + 1])
    results = analyse(read_runs([RunFolder(path)]), scores_only=True)
    shutil.copytree(folder, path, dirs_exist_ok=True)
    write_answers(results, tmp_path / "answers.csv")
    outcomes = [row["outcome"] for row in answers(tmp_path)]
    assert (len(outcomes), outcomes.count("missing")) == (120, 20)
    assert "20 of 120 answers" in as_page(results)


def test_regrade_mends_a_copy_and_leaves_the_original(folder, tmp_path):
    def misgraded(data):
        wrong = data.replace(b'"outcome":"correct"', b'"outcome":"wrong"', 3)
        return wrong.replace(b'"DELIVER":false', b'"DELIVER":true', 1)

    path = copy_with(folder, tmp_path / "run", misgraded)
    before = {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}
    result = alienbench("regrade", path)
    assert (
        "120 answers: 3 changed\n  wrong -> correct: 3\n12 rule reports: 1 changed" in result.stdout
    )
    assert before == {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}
    for journal in folder.glob("journals/*"):
        regraded = tmp_path / "run-regraded" / "journals" / journal.name
        assert regraded.read_bytes() == journal.read_bytes()
    with pytest.raises(InputError, match="exists already"):
        alienbench("regrade", path)


def test_bad_input(folder, tmp_path):
    other = shutil.copytree(folder, tmp_path / "other")
    for arguments, cause in [
        (["report", tmp_path], "not the folder of a run"),
        (["regrade", tmp_path], "not the folder of a run"),
        (["report", folder, "--figures", "pdf"], "needs --out"),
        (["report", folder, "--out", other], "summary of its own"),
        (["report", folder, "--out", other / "run.json"], "is a file"),
    ]:
        with pytest.raises(InputError, match=cause):
            alienbench(*arguments)
