"""A data set on disk: JSON Lines for each split, its worlds, and a card that declares the columns.

Without the card, `datasets` would guess the columns from the first megabytes of the first file.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from alienbench.agents.chat.redaction import encodable
from alienbench.core.drafts import drafted
from alienbench.core.errors import InputError
from alienbench.core.formats import Format, Json
from alienbench.core.names import Split
from alienbench.core.wording import counted
from alienbench.core.world import World
from alienbench.worlds.loading import save_for_publishing
from alienbench.worlds.series import level_and_split

TOO_LONG = ".too-long.jsonl"  # the end of a file's name; the dataset card leaves it out
_LONGEST_LINE = 1_000_000  # bytes. At a longer one, pyarrow 27 gives up the whole file
_UNSPLIT = "unsplit"
_EVERY_ROW = {
    "format": "string",
    "version": "int64",
    "world": "string",
    "fingerprint": "string",
    "kind": "string",
    "level": "string",
    "split": "string",
}
_LINE_BREAKS = "\x85\u2028\u2029"  # JSON leaves these raw, and `str.splitlines` breaks at them


@dataclass(frozen=True)
class Schema:
    format: Format
    columns: Mapping[str, str]  # beyond those of every row: a type of `datasets`, or `[type]`
    description: str


def identity_of(world: World) -> Json:
    level, split = level_and_split(world)
    named = {"world": world.name, "fingerprint": world.fingerprint}
    return named | {"kind": world.kind, "level": level, "split": split}


def write_dataset(rows: Iterable[tuple[World, Json]], schema: Schema, out: Path) -> dict[str, int]:
    """Write the rows and their worlds, whole or not at all. Return each file's number of rows."""
    with drafted(out) as draft:
        counts, digest = _write_rows(rows, schema, draft)
        if not counts:
            raise InputError("there is no row to export, so nothing was written")
        if all(name.endswith(TOO_LONG) for name in counts):
            raise InputError("every row is too long for `datasets` (1 MB), so nothing was written")
        with (draft / "README.md").open("wb") as card:
            card.write(_card(schema, counts, digest).encode("utf-8"))
            _sync(card)
    return counts


def _write_rows(
    rows: Iterable[tuple[World, Json]], schema: Schema, folder: Path
) -> tuple[dict[str, int], str]:
    blank = dict.fromkeys([*_EVERY_ROW, *schema.columns]) | schema.format.stamp()
    counts: Counter[str] = Counter()
    digest = hashlib.sha256()
    files: dict[str, BinaryIO] = {}
    with ExitStack() as stack:
        for world, row in rows:
            # By fingerprint, since one name may stand for the worlds of several generators.
            if not (world_file := folder / "worlds" / f"{world.fingerprint}.json").exists():
                save_for_publishing(world, world_file)
            line = _line(blank | row)
            name = (row["split"] or _UNSPLIT) + (TOO_LONG if _is_too_long(line) else ".jsonl")
            if name not in files:
                files[name] = stack.enter_context((folder / name).open("wb"))
            files[name].write(line)
            digest.update(line)
            counts[name] += 1
        for file in files.values():
            _sync(file)
    return dict(sorted(counts.items())), digest.hexdigest()


def _line(row: Json) -> bytes:
    text = encodable(json.dumps(row, ensure_ascii=False, separators=(",", ":")))
    for mark in _LINE_BREAKS:
        text = text.replace(mark, f"\\u{ord(mark):04x}")
    return f"{text}\n".encode()


def _is_too_long(line: bytes) -> bool:
    """Return whether a row passes the limit once `datasets` has encoded it again.

    That is in ASCII, with JSON columns escaped twice, and slashes too.
    """
    if len(line) < _LONGEST_LINE // 4:
        return False
    once = json.dumps(json.loads(line), separators=(",", ":"))
    return len(json.dumps(once)) + 3 * once.count("/") >= _LONGEST_LINE


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def _card(schema: Schema, files: Mapping[str, int], digest: str) -> str:
    splits = [split for split in (*Split, _UNSPLIT) if f"{split}.jsonl" in files]
    features = [
        {"name": name, "list" if of.startswith("[") else "dtype": of.strip("[]")}
        for name, of in {**_EVERY_ROW, **schema.columns}.items()
    ]
    config = {
        "config_name": "default",
        # `datasets` keys its cache by the folder's name and the card, and not by the rows.
        "description": f"sha256 of the rows: {digest}",
        "data_files": [{"split": split, "path": f"{split}.jsonl"} for split in splits],
    }
    # JSON is YAML too.
    front = json.dumps({"configs": [config], "dataset_info": {"features": features}}, indent=1)
    stamp = schema.format.stamp()
    listed = "".join(
        f"- `{name}`: {counted(count, 'row')}{', not loaded' * name.endswith(TOO_LONG)}\n"
        for name, count in files.items()
    )
    return (
        f"---\n{front}\n---\n\n# {stamp['format']}, version {stamp['version']}\n\n"
        f"{schema.description}\n\n{listed}\nLoad this folder with `datasets.load_dataset(FOLDER)`. "
        "A row's world, with its rules and answers, is `worlds/FINGERPRINT.json`: open it with "
        "`alienbench.load_world`. "
        "The columns are described in `docs/export.md` of alienbench.\n"
    )
