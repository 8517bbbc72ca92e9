"""Where `world new` puts one world, and what it leaves alone."""

import pytest
from support.common import alienbench

from alienbench import load_world

NAME = "alienlogic:manual"


@pytest.mark.parametrize(
    ("out", "file"), [("new/dir", "new/dir/alienlogic-manual.json"), ("new/w.json", "new/w.json")]
)
def test_out_is_a_folder_unless_it_ends_in_json(tmp_path, out, file):
    assert alienbench("world", "new", NAME, "--out", out, cwd=tmp_path).returncode == 0
    assert load_world(tmp_path / file).name == NAME


@pytest.mark.parametrize("out", ["notes", "notes/w.json", "mine.json", "link.json", "link"])
def test_nothing_of_the_users_is_replaced(tmp_path, out):
    for name in ("notes", "mine.json"):
        (tmp_path / name).write_text("kept", encoding="utf-8")
    for name in ("link", "link.json"):
        (tmp_path / name).symlink_to("on-a-disk-that-is-away")
    assert alienbench("world", "new", NAME, "--out", out, cwd=tmp_path).returncode == 2
    left = [path.is_symlink() or path.read_bytes() == b"kept" for path in tmp_path.iterdir()]
    assert left == [True] * 4
