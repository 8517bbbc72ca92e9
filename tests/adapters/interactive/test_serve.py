"""The server, through the SDK's own client."""

import asyncio
import json
import os
import re
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters, stdio_client
from mcp.server.mcpserver import MCPServer
from support.blackbox import recipe
from support.common import COMMAND, summary_of, world_named
from typer.testing import CliRunner

import alienbench.adapters
from alienbench import load_world
from alienbench.adapters.interactive.address import secret_of
from alienbench.adapters.interactive.mcp_server import PROTOCOL, ROUND_END, server_for
from alienbench.adapters.interactive.mcp_tools import LOG
from alienbench.adapters.interactive.session import SessionOptions, open_session
from alienbench.cli import app
from alienbench.cli.serve import serve
from alienbench.core.errors import InputError

pytestmark = pytest.mark.usefixtures("quick_runs")

CODE, LOGIC = "aliencode:demo", "alienlogic:demo"
BUDGET = ["--rounds", "2", "--probes", "2", "--tasks", "3"]
SIZES = {"rounds": 1, "probes": 3, "tasks": 2}


class Candidate:
    """Keeps all that the server sends."""

    def __init__(self, client):
        self.client, self.heard = client, []

    async def __call__(self, tool, fails=False, **arguments):
        result = await self.client.call_tool(tool, arguments)
        self.heard.append(text := result.content[0].text)
        assert result.is_error == fails, text
        return text


async def take_episode(transport, world):
    """Two right answers of three. Gives all that was heard."""
    async with Client(transport) as client:
        call = Candidate(client)
        call.heard += [str(await client.list_tools()), client.instructions, str(client.server_info)]
        assert world.manual in await call("briefing")
        example = world.examples[0]
        for number in (1, 2):
            await call("tasks", fails=True)
            seen = await call(world.tool.name, **{world.tool.argument: example.probe})
            assert seen.startswith(example.result)
            await call("end_round", round=number)
        exam = await call("tasks")
        await call(world.tool.name, fails=True, **{world.tool.argument: example.probe})
        assert (await call("history")).count(example.probe) == 2
        asked = [task for task in world.tasks if task.prompt in exam]
        for number, task in enumerate(asked[:2], 1):
            await call("answer", task=number, reply=task.reference)
        assert "Unanswered: 3." in await call("finish", fails=True)
        assert "2 of 3 tasks correct" in await call("finish", leave_unanswered=True)
        return "\n".join(call.heard)


def assert_reported_and_redacted(out, world, heard):
    (row,) = summary_of(out)
    assert (row["complete"], row["answers_correct"], row["protocol"]) == (True, [2], "mcp")
    assert (out / "report.html").exists()
    report = CliRunner().invoke(app, ["report", str(out)])
    assert report.exit_code == 0
    assert re.search(r"outside \[protocol=mcp\]\*?\s+1\s+66\.7", report.stdout)
    secrets = ["demo", str(out), world.fingerprint, *(rule.statement for rule in world.rules)]
    secrets += [task.reference for task in world.tasks if "\n" in task.reference]
    assert [secret for secret in secrets if secret in heard and secret not in world.manual] == []


def test_an_episode_over_stdio(tmp_path):
    out, errors = tmp_path / "run", tmp_path / "stderr"
    arguments = [*COMMAND[1:], "serve", CODE, "--out", str(out), *BUDGET]
    with errors.open("w", encoding="utf-8") as file:
        server = StdioServerParameters(command=COMMAND[0], args=arguments, env={**os.environ})
        transport = stdio_client(server, file)
        heard = asyncio.run(take_episode(transport, world_named(CODE)))
    assert errors.read_text(encoding="utf-8") == "serving MCP on standard input and output\n"
    assert_reported_and_redacted(out, world_named(CODE), heard)


def status_with(port, path, headers):
    connection = HTTPConnection("127.0.0.1", port)
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})
    usual = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    connection.request("POST", path, body, usual | headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_an_episode_over_http(tmp_path):
    command = [*COMMAND, "serve", LOGIC, "--out", str(tmp_path), "--port", "0", *BUDGET]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:(\d+)(/\w{32}/mcp)", server.stderr.readline())
            foreign = [{"Host": "rebound.example"}, {"Origin": "http://rebound.example"}]
            port, path = int(url[1]), url[2]
            assert [status_with(port, path, h) for h in [{}, *foreign]] == [200, 421, 403]
            for guess in ("/mcp", "/", f"/{'0' * 32}/mcp"):
                assert status_with(port, guess, {}) == 404
            heard = asyncio.run(take_episode(url[0], world_named(LOGIC)))
        finally:
            server.terminate()
        assert server.communicate() == ("", "")
    assert_reported_and_redacted(tmp_path, world_named(LOGIC), heard)
    secrets = []
    for name in ("outside", "another"):
        options = SessionOptions(LOGIC, name, tmp_path, rounds=2, probes=2, tasks=3)
        with open_session(options, PROTOCOL, ROUND_END) as session:
            secrets.append(secret_of(session))
    assert [secret in path for secret in secrets] == [True, False]


def in_process(out, script, world=LOGIC, **budget):
    async def connected(server):
        async with Client(server) as client:
            return await script(Candidate(client))

    with open_session(SessionOptions(world, "me", out, **budget), PROTOCOL, ROUND_END) as session:
        return asyncio.run(connected(server_for(session)))


def test_calls_that_arrive_at_once_keep_to_the_budget(tmp_path):
    async def script(call):
        for tool, arguments, allowed in [
            ("check_proof", {"proof": "PROOF"}, 3),
            ("end_round", {"round": 1}, 1),
        ]:
            results = await asyncio.gather(
                *(call.client.call_tool(tool, arguments) for _ in range(20))
            )
            assert sum(not result.is_error for result in results) == allowed
        assert (await call("history")).count("Result:") == 3

    in_process(tmp_path, script, probes=3)


def test_any_argument_gets_a_reply(tmp_path):
    texts = ["", "null", '["a"]', "\x00\x1b[2J", "\ud800", "(" * 100_000, "é\r\n```"]

    async def script(call):
        for text in texts:
            assert "Round 1 of 1" in await call("check_proof", proof=text)
        assert "proof" in await call("check_proof", fails=True)
        assert "integer" in await call("end_round", fails=True, round="last")
        assert (await call("history")).count("Result:") == len(texts)
        await call("end_round", round=1)
        for number in (0, -1, 11, 10**30):
            assert "1 to 10" in await call("answer", fails=True, task=number, reply="x")
            assert "1 to 10" in await call("tasks", fails=True, first=number)
        for number, text in enumerate(texts, 1):
            await call("answer", task=number, reply=text)
        assert "Unanswered: 1, 8-10." in await call("tasks")

    in_process(tmp_path, script, rounds=1)


def test_right_and_wrong_answers_are_acknowledged_alike(tmp_path):
    async def script(call):
        replies = [world_named(LOGIC).tasks[0].reference, "ANSWER: UNPROVABLE", "pardon?"]
        assert len({await call("answer", task=1, reply=reply) for reply in replies}) == 1

    in_process(tmp_path, script, rounds=0)


def test_long_replies_come_in_pages_that_lose_nothing(tmp_path):
    def numbered(word):
        return [f"{word} {n}." for n in range(600)]

    async def read(call, tool, **arguments):
        text = await call(tool, **arguments)
        if onward := re.search(r"Read on with .*page=(\d+)", text):
            return text + await read(call, tool, **arguments | {"page": int(onward[1])})
        return text

    async def script(call):
        briefing = await read(call, "briefing")
        assert all(line in briefing for line in numbered("manual"))
        await call("run_program", input="a")
        page = re.search(r"history\(page=(\d+)", await call("run_program", input="long"))[1]
        history = await read(call, "history", page=int(page))
        assert all(line in history for line in numbered("output"))
        await call("history", fails=True, page=99)
        await call("end_round", round=1)
        await call("answer", task=2, reply="\n".join(numbered("reply")))
        assert "tasks(first=2)" in await call("tasks")
        task = await read(call, "tasks", first=2)
        assert all(line in task for line in [*numbered("reply"), "tasks(first=3)"])
        assert max(text.count("\n") for text in call.heard) < 255

    tool = ["sh", "-c", "read x; echo is $x; [ $x != long ] || seq -f 'output %g.' 0 599"]
    path = recipe(tmp_path, "abcde", command=tool)
    path.with_name("spec.md").write_text("\n".join(numbered("manual")), encoding="utf-8")
    in_process(tmp_path / "run", script, str(path), rounds=1, probes=2, tasks=3)


def serve_to(script, monkeypatch, world, out, **options):
    """Run the command here, with `script` as its client in the place of standard input."""

    async def connected(server):
        async with Client(server) as client:
            await script(Candidate(client))

    monkeypatch.setattr(MCPServer, "run", lambda server, _: asyncio.run(connected(server)))
    serve(world, out, **SIZES, **options)


def test_two_live_servers_share_one_session(tmp_path, monkeypatch):
    async def second(call):
        assert "1 probe left" in await call("check_proof", proof="second")

    async def first(call):
        await call("check_proof", proof="first")
        await asyncio.to_thread(serve_to, second, monkeypatch, "alienlogic-tiny", tmp_path)
        assert "0 probes left" in await call("check_proof", proof="third")
        await call("check_proof", fails=True, proof="fourth")
        assert re.search("(?s)first.*second.*third", await call("history"))

    serve_to(first, monkeypatch, "alienlogic-tiny", tmp_path)
    assert len([*tmp_path.glob("journals/*")]) == 1


def test_the_control_is_the_same_exam_with_no_probes_and_is_paired(tmp_path, monkeypatch):
    exams = []

    async def explore(call):
        with pytest.raises(InputError, match=r"open with --arm autonomous: hand that one in"):
            await asyncio.to_thread(serve, "alienlogic-tiny", tmp_path, arm="direct", **SIZES)
        await call("check_proof", proof="PROOF")
        await call("end_round", round=1)
        exams.append(await call("tasks"))
        (world,) = map(load_world, tmp_path.glob("worlds/*"))
        task = next(task for task in world.tasks if task.prompt in exams[0])
        await call("answer", task=1, reply=task.reference)
        await call("finish", leave_unanswered=True)

    async def control(call):
        assert "you have no probes" in await call("briefing")
        assert "has no probes" in await call("check_proof", fails=True, proof="PROOF")
        await call("end_round", fails=True, round=1)
        assert "No probe has been made" in await call("history")
        exams.append(await call("tasks"))
        await call("finish", leave_unanswered=True)

    monkeypatch.setattr("alienbench.adapters.interactive.mcp_server.SECONDS_BEFORE_SERVING", None)
    serve_to(explore, monkeypatch, "alienlogic-tiny", tmp_path)
    serve_to(control, monkeypatch, "alienlogic-tiny", tmp_path, arm="direct")
    assert exams[0] == exams[1]
    (paired,) = json.loads((tmp_path / "summary.json").read_bytes())["comparisons"]
    assert (paired["first_arm"], paired["difference"]["mean"]) == ("direct", -50)
    assert CliRunner().invoke(app, ["audit", str(tmp_path)]).exit_code == 0


def test_tools_are_listed_while_a_slow_world_is_built(tmp_path, monkeypatch):
    async def script(call):
        assert (await call.client.list_tools()).tools[1].name == "run_program"
        (tmp_path / "go").touch()
        assert "café" in await call("briefing")

    monkeypatch.setattr("alienbench.adapters.interactive.mcp_server.SECONDS_BEFORE_SERVING", 0)
    slow = ["sh", "-c", f"until [ -e {tmp_path}/go ]; do sleep 0.01; done; tr a-z A-Z"]
    serve_to(script, monkeypatch, str(recipe(tmp_path, "abcde", command=slow)), tmp_path / "run")


def test_the_cause_of_a_failure_goes_only_to_the_log(tmp_path, monkeypatch, capfd):
    def fail(*_):
        raise RuntimeError("a hidden input")

    async def script(call):
        monkeypatch.setattr(type(world_named(LOGIC)), "probe", fail)
        return await call("check_proof", fails=True, proof="PROOF")

    reply = in_process(tmp_path, script)
    assert "12 probes left" in reply
    assert "hidden input" not in reply + "".join(capfd.readouterr())
    assert "hidden input" in (tmp_path / LOG).read_text(encoding="utf-8")


def test_errors_at_the_start_name_no_seed_path_or_rule(tmp_path, monkeypatch):
    def error(world, **options):
        with pytest.raises(InputError) as raised:
            serve(world, out, **options)
        return str(raised.value)

    out = tmp_path / "the demo run"
    monkeypatch.setattr("alienbench.adapters.interactive.shared_session.SECONDS_TO_WAIT", 0)
    monkeypatch.setattr("alienbench.adapters.interactive.mcp_server.SECONDS_BEFORE_SERVING", None)
    with open_session(SessionOptions(LOGIC, "outside", out), PROTOCOL, ROUND_END):
        assert error(LOGIC) == "another process is using DIR"
    assert error(LOGIC, probes=1).startswith("DIR was started with other settings (probes was 12")
    assert error("aliencode:manual").startswith("WORLD has no tasks")
    assert "4711" not in error("aliencode:4711x")
    Path(out, "worlds", "alienlogic-demo.json").write_text("{", encoding="utf-8")
    assert error(LOGIC).startswith("DIR is a damaged world file")
    picks = tmp_path / "mine.toml"
    picks.write_text('kind = "aliencode"\nrules = ["a secret"]', encoding="utf-8")
    assert error(str(picks)).startswith("WORLD cannot be served")


def test_a_missing_extra_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.delattr(alienbench.adapters.interactive, "mcp_server")
    monkeypatch.delitem(sys.modules, "alienbench.adapters.interactive.mcp_server")
    monkeypatch.setitem(sys.modules, "mcp.server.mcpserver", None)
    with pytest.raises(InputError, match=re.escape('pip install ".[mcp]"')):
        serve(LOGIC, tmp_path / "run")
    assert not (tmp_path / "run").exists()
