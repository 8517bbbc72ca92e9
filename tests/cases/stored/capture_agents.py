"""Make `0.1.0-agents.tar.xz`: an unfinished run of a model and of a user's agent, by 62ed02d.

PYTHONPATH=CHECKOUT_OF_62ED02D/src:tests python tests/cases/stored/capture_agents.py
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from loopback import ChatServer, HttpError, Reply

AGENT = """\
class Agent:
    def probe(self, briefing, evidence):
        return None

    def answer(self, briefing, evidence, task):
        return "Perhaps."
"""
STUDY = "--world aliencode:demo --model m --agent early:Agent --rounds 1 --probes 2000 --tasks 2"

with (
    tempfile.TemporaryDirectory() as folder,
    ChatServer(lambda _: Reply("Perhaps.") if server.calls < 6 else HttpError(401)) as server,
):
    Path(folder, "early.py").write_text(AGENT, encoding="utf-8")
    command = f"run {STUDY} --trajectories 1 --base-url {server.url} --out run".split()
    subprocess.run([sys.executable, "-m", "alienbench", *command], cwd=folder, check=False)
    with tarfile.open(Path(__file__).with_name("0.1.0-agents.tar.xz"), "w:xz") as archive:
        for pattern in ("early.py", "run/run.json", "run/*/*.json*"):
            for path in sorted(Path(folder).glob(pattern)):
                archive.add(path, path.relative_to(folder))
