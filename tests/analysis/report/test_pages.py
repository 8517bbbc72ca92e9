"""The pages and the published tables of one run, as files and in a real browser."""

import csv
import html
import json
import os
import re
import shutil
from base64 import b64decode
from collections import Counter
from random import Random

import pytest
from support.common import alienbench, world_named
from support.scripted_agents import Scripted, run

import alienbench as ab
from alienbench.agents.agent import AgentSpec
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.core.wording import fenced
from alienbench.protocol.messages import Stop, ToolCall, Turn, Usage
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.storage.folder import RunFolder

SEEDS = ["90210777001", "90210777002"]
CUT = '=[x]_1 & 5% | \\input{a} <b>"'  # a name that is code in every format
PATH, SERVER = "/home/alice/runs/step-800", "http://gpu7.corp.example:8000/v1"
REMARK = "<script>document.title='run'</script><img src='http://127.0.0.1:9/x'> " + "w" * 300
SETTINGS = Settings(rounds=1, probes=3, answers=1, tasks=6)


def probes_of(world):
    """Return three probes. In AlienLogic, each is refused by another rule."""
    return [rule.witness for rule in world.rules if hasattr(rule, "witness")] or world.fixed_probes(
        3
    )


def model(name, skill, price, report=None, stop=Stop.FINISHED, **settings):
    """It is right about a share of the tasks and of its rule report's lines, at great length."""

    def for_world(world):
        probes, rules, rng = probes_of(world), world.rule_report(), Random(name)
        tasks = {task.prompt: task for task in world.tasks}
        lines = zip(rules.reference.split("\n"), rules.naive.split("\n"), strict=True)
        partly = "\n".join(right if rng.random() < skill else naive for right, naive in lines)

        async def respond(conversation):
            usage = Usage(input_tokens=100, cost=price)
            if not conversation.closed_book:
                left = conversation.probes_left
                calls = (ToolCall(id="call", probe=probes[left - 1]),) if left else ()
                return Turn(text=REMARK, calls=calls, ends_round=not left, usage=usage)
            if conversation.question.role == "report":
                return Turn(text=report or partly, usage=usage)
            task = tasks[conversation.question.text]
            knows = rng.random() < skill and conversation.shared
            answer = fenced(task.reference if knows else task.naive)
            return Turn(text=f"{REMARK}\n" * 60 + answer, stop=stop, usage=usage)

        return Scripted(respond)

    return AgentSpec(name, for_world, settings)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, remembered_worlds):
    folder, names = RunFolder(tmp_path_factory.mktemp("private-run")), []
    for kind in ("aliencode-tiny", "alienlogic-tiny"):
        for seed in SEEDS:
            names.append(f"{kind}:{seed}")
            changes = {"name": names[-1], "caveat": f"Drawn from {seed}."}
            world = world_named(f"{kind}:1").model_copy(update=changes)
            ab.save_world(world, folder.world_path(names[-1]))
    agents = (
        model("large", 0.7, 0.5, effort="high", server=SERVER, model=PATH),
        model(PATH, 0.2, 0.25, report="I could not say.", temperature=0.7),
        model(CUT, 0.5, 0.125, stop=Stop.CUT_OFF),
    )
    arms = [Arm.AUTONOMOUS, Arm.DIRECT]
    return run(folder.path, names, *agents, arms=arms, trajectories=1, settings=SETTINGS).path


@pytest.fixture(scope="module")
def out(folder, tmp_path_factory):
    ab.report(folder, out=(out := tmp_path_factory.mktemp("report")))
    return out


def read(path):
    return path.read_text(encoding="utf-8")


def published(out):
    """Return all the text in `publish/`, with that of the figures."""
    text = "\n".join(map(read, sorted((out / "publish").iterdir())))
    figures = (b64decode(data).decode("utf-8") for data in re.findall('base64,([^"]+)', text))
    return html.unescape("\n".join([text, *figures]))


def assert_nothing_secret_is_published(folder, out):
    secrets = [*SEEDS, "alice", "gpu7", folder.name, "<script>", "I could not say"]
    for world in map(ab.load_world, map(str, folder.glob("worlds/*"))):
        secrets += [world.fingerprint[:12], *probes_of(world)]
        secrets += [text for task in world.tasks for text in (task.prompt, task.reference)]
        secrets += [rule.statement for rule in world.rules]
        secrets += [text for r in world.rules if hasattr(r, "code") for text in (r.id, r.code)]
    text = published(out)
    assert [secret for secret in secrets if secret in text] == []


def test_what_is_published_holds_no_secret(folder, out):
    names = {path.name for path in (out / "publish").iterdir()}
    assert names == {"index.html", "headline.md", "headline.tex", "headline.csv"}
    assert_nothing_secret_is_published(folder, out)
    assert "step-800" in published(out)
    assert "has a caveat" in published(out)


def test_names_stay_text_and_stars_stay_in_the_tables(out):
    with (out / "publish/headline.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["kind"] == "aliencode-tiny"]
    assert {row["system"]: row["marked"] for row in rows} == {
        "large": "0",
        "step-800": "0",
        f"'{CUT}": "1",
    }
    groups = json.loads(read(out / "summary.json"))["groups"]
    large = next(group for group in groups if group["label"] == "large")
    assert (rows[0]["system"], rows[0]["leads"]) == ("large", "1")
    assert float(rows[0]["score"]) == pytest.approx(large["mean"]["mean"], abs=1e-4)
    markdown = r'| =\[x\]\_1 &amp; 5% \| \\input{a} &lt;b&gt;" | 2 | 0.0\* |'
    assert markdown in read(out / "publish/headline.md")
    latex = r"={[}x{]}\_1 \& 5\% \textbar{} \textbackslash{}input\{a\} \textless{}b"
    assert f"\n{latex}" in read(out / "publish/headline.tex")


def test_an_unreadable_rule_report_is_counted_as_such(out):
    groups = json.loads(read(out / "summary.json"))["groups"]
    for group in (g for g in groups if g["arm"] == "autonomous" and g["agent"] != CUT):
        losses, is_unreadable = group["losses"], group["agent"] == PATH
        assert group["reports_unreadable"] == 4 * is_unreadable
        assert (group["rules_stated"] is group["stages"]["stated"] is None) == is_unreadable
        assert losses["inference" if is_unreadable else "unknown"] == 0
        assert group["mean"]["mean"] + sum(losses.values()) == pytest.approx(100)
    assert "12 of 12 could not be read" in read(out / "report.html")


def test_the_page_holds_each_task_once_and_every_link_has_its_place(folder, out):
    page = read(out / "report.html")
    anchors = re.findall(r' id="(\w+)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'href="#(\w+)"', page)) <= set(anchors)
    text = html.unescape(page)
    asked = Counter(
        task.prompt
        for trajectory in read_runs([RunFolder(folder)])
        if (trajectory.header.agent, trajectory.header.arm) == ("large", Arm.DIRECT)
        for task in trajectory.tasks
    )
    assert asked.total() == 4 * SETTINGS.tasks
    assert {prompt: text.count(prompt) for prompt in asked} == asked  # once a world, not a system


def test_agents_can_be_left_out(folder, out, tmp_path):
    again = shutil.copytree(out, tmp_path / "report")
    done = alienbench("report", folder, "--out", again, "--without", "large", "--without", CUT)
    files = "".join(read(path) for path in again.rglob("*") if path.is_file())
    assert done.returncode == 0
    assert not re.search(r"\blarge\b", done.stdout + files + published(again))
    assert "Some agents are left out" in read(again / "publish/headline.md")
    for arguments, cause in [
        ({"without": "lagre"}, "did you mean 'large'"),
        ({"without": ["large", PATH, CUT]}, "every agent is left out"),
        ({"without": "large", "out": folder}, "choose another --out"),
        ({"without": 7}, "a name or a list of names"),
    ]:
        with pytest.raises(ab.InputError, match=cause):
            ab.report(folder, **arguments)


def test_repeated_runs_are_told_apart_without_their_names(folder, tmp_path):
    name = f"aliencode-tiny:{SEEDS[0]}"
    other = RunFolder(tmp_path / f"seed-{SEEDS[0]}")
    ab.save_world(ab.load_world(str(RunFolder(folder).world_path(name))), other.world_path(name))
    agents = model("large", 0.1, 0.5, server="http://gpu7:1/v1"), model(CUT, 0.1, 0.5)
    run(other.path, [name], *agents, trajectories=1, settings=SETTINGS)
    ab.report(folder, other.path, out=tmp_path / "out")
    assert_nothing_secret_is_published(folder, tmp_path / "out")
    assert "large [effort=high]" in published(tmp_path / "out")
    assert f"{CUT} (no. 2)" in published(tmp_path / "out")


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("ALIENBENCH_NEEDS_BROWSER") else pytest.skip)(
            "there is no chromium on PATH"
        )
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


# The elements with text of their own that are hidden, or that reach beyond the window.
OUT_OF_SIGHT = """() => [...document.body.querySelectorAll("*:not(thead *)")]
    .filter(e => [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()))
    .filter(e => { const box = e.getBoundingClientRect();
                   return !box.width || !box.height || box.right > innerWidth; })
    .map(e => e.outerHTML.slice(0, 80))"""


def test_a_reader_in_a_browser(browser, out):
    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    for name, width, height in [
        ("publish/index.html", 390, 700),
        ("report.html", 1280, 800),
        ("report.html", 390, 700),
    ]:
        page.set_viewport_size({"width": width, "height": height})
        page.goto((out / name).as_uri())
        cards = page.locator(".card").all()
        assert [" leads " in card.inner_text() for card in cards] == [True, True]
        assert all((box := card.bounding_box())["y"] + box["height"] < height for card in cards)
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")

    systems = page.locator("#systems").inner_text()
    assert "Total cost: $92.75, for 318 model calls" in systems  # 106 calls each
    assert "$53.00: 106 calls" in systems
    assert all(fact in systems for fact in (SERVER, "effort=high", "temperature=0.7"))
    assert re.search(r"never found [1-9]\d* of \d+ altered rules", systems)

    # From a refused proof to its task, to the rule behind its code, and to a probe.
    page.locator("#answers summary", has_text="alienlogic-tiny: 2 worlds").click()
    world = page.locator(".world:visible").first
    world.locator("> summary").click()
    answer = world.locator(".task .inside[id]", has_text="side condition").first
    told = world.locator(f".trajectory:has(a[href='#{answer.get_attribute('id')}'])")
    told.locator("> summary").click()
    told.locator(f"a[href='#{answer.get_attribute('id')}']").click()
    assert "<script>document.title='run'</script>" in answer.inner_text()
    logic = world_named("alienlogic-tiny:1")
    answer.get_by_text("task and reference").click()
    shown = page.locator(":target").inner_text()
    assert any(task.prompt in shown and task.reference in shown for task in logic.tasks)
    code = answer.locator("p > a").first
    code.click()
    [rule] = [rule for rule in logic.rules if rule.code == code.inner_text()]
    assert rule.statement in page.locator(":target").inner_text()
    world.evaluate("e => e.querySelectorAll('.task, .task details').forEach(d => d.open = true)")
    world.locator(".task li", has_text="shown by probe").first.locator("a").nth(1).click()
    assert re.search(r"(?s)^Probe \d.*PROOF.*REFUSED", page.locator(":target").inner_text())

    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate(OUT_OF_SIGHT) == []
    assert page.title().startswith("alienbench report")
    assert all(url.startswith((out.as_uri(), "data:")) for url in requests)
