"""The package as a user gets it: from a wheel or a git URL, far from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from itertools import count
from pathlib import Path

from support.common import ROOT, summary_of, world_named
from support.loopback import ChatServer
from support.scripted_model import SMALL, command, knows_half
from uv import find_uv_bin

WORLDS = ("aliencode:demo", "alienlogic-tiny:1")


def call(*words, cwd, status=0):
    environment = {
        k: v for k, v in os.environ.items() if not k.startswith(("PYTHONPATH", "GIT_DIR"))
    }
    done = subprocess.run(
        list(map(str, words)), cwd=cwd, env=environment, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == status, done.stderr
    return done


def committed_copy(folder):
    """Of the files as they are now, so that a change is tested before it is committed."""
    shutil.copytree(ROOT / "src", folder / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    author = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "test"]):
        call("git", *words, cwd=folder)
    return folder


def borrow_bytecode(venv):
    """Of the libraries, which take long to compile. Python ignores any that is not the source's."""
    ours = Path(sysconfig.get_path("purelib"))
    (theirs,) = venv.glob("lib/*/site-packages")
    for folder, _, _ in os.walk(theirs):
        compiled = Path(folder, "__pycache__")
        known = ours / compiled.relative_to(theirs)
        if known.is_dir() and not compiled.exists():
            shutil.copytree(known, compiled, ignore=shutil.ignore_patterns("*.pyc.*"))


def test_a_wheel_and_a_git_url_run_without_the_models_extra_and_with_it(tmp_path):
    def uv(*words):
        call(find_uv_bin(), *words, cwd=tmp_path)

    def install(requirement):
        uv("pip", "uninstall", "--python", "venv", "alienbench")
        uv("pip", "install", "--python", "venv", "-c", ROOT / "constraints.txt", requirement)
        borrow_bytecode(tmp_path / "venv")

    repository = committed_copy(tmp_path / "repository")
    uv("build", "--wheel", repository, "--out-dir", "dist")
    uv("venv", "--python", sys.executable, "venv")
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    alienbench = tmp_path / "venv" / "bin" / "alienbench"
    folders = (tmp_path / f"run-{n}" for n in count())
    advice = []
    with ChatServer(knows_half) as server:
        for source in (wheel, f"git+{repository.as_uri()}"):
            install(source)
            worlds = [word for name in WORLDS for word in ("--world", name)]
            study = [*worlds, "--agent", "scientist", "--trajectories", 1, "--answers", 1]
            study += ["--jobs", 1]
            call(alienbench, "run", *study, "--out", out := next(folders), cwd=tmp_path)
            found = {row["fingerprint"]: row["milestones"][-1] for row in summary_of(out)}
            assert found == {world_named(name).fingerprint: 100 for name in WORLDS}
            assert "<img" in (out / "report.html").read_text(encoding="utf-8")
            refused = call(alienbench, *command(server, next(folders)), cwd=tmp_path, status=2)
            advice += re.findall(r'pip install "(alienbench\[models\] @ .*)"', refused.stderr)
        assert len(set(advice)) == 2
        for requirement in advice:
            install(requirement)
            call(alienbench, *command(server, out := next(folders), *SMALL), cwd=tmp_path)
            assert 0 < summary_of(out)[0]["milestones"][-1] < 100
