from support.blackbox import recipe
from support.common import alienbench, summary_of


def test_the_file_works_wherever_a_name_does(tmp_path):
    path, out = recipe(tmp_path / "my tool"), tmp_path / "run"
    assert alienbench("probe", path, "-", stdin="odd one\n").stdout == "ODD one\n"
    verified = alienbench("world", "verify", path)
    assert verified.returncode == 1
    assert "98 inputs are needed" in verified.stdout
    budget = ("--rounds", 1, "--probes", 2, "--tasks", 4, "--trajectories", 1)
    ran = alienbench("run", "--world", path, *budget, "--out", out)
    assert ran.returncode == 0
    assert "left out: the scientist needs a catalog" in ran.stderr
    assert [(row["agent"], row["milestones"]) for row in summary_of(out)] == [
        ("trusting", [50, 50])
    ]
