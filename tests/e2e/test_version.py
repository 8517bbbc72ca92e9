import tomllib

from support.common import ROOT

from alienbench.core.release import VERSION


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_every_file_states_the_same_version():
    assert tomllib.loads(text_of("pyproject.toml"))["project"]["version"] == VERSION
    assert f"\nversion: {VERSION}\n" in text_of("CITATION.cff")
    assert f"\n## {VERSION}\n" in text_of("CHANGELOG.md")
