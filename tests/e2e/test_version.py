import tomllib

from support.common import ROOT, alienbench

from alienbench.core.release import VERSION


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_command_prints_it():
    done = alienbench("--version")
    assert (done.returncode, done.stdout) == (0, f"alienbench {VERSION}\n")


def test_every_file_states_the_same_version():
    assert tomllib.loads(text_of("pyproject.toml"))["project"]["version"] == VERSION
    assert f"\nversion: {VERSION}\n" in text_of("CITATION.cff")
    assert f"\n## {VERSION}\n" in text_of("CHANGELOG.md")
