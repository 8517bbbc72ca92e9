"""Lines of CSV in which no spreadsheet finds a formula."""

from collections.abc import Iterable

from alienbench.core.wording import printable

Cell = str | float | None


def csv_line(cells: Iterable[Cell]) -> str:
    """Return one row. The `csv` module takes several times as long over a run's replies."""
    return ",".join(map(csv_cell, cells)) + "\r\n"


def csv_cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    text = printable(cell)
    if text.lstrip().startswith(("=", "+", "-", "@")):
        text = f"'{text}"
    # A semicolon or a tab parts cells in some spreadsheets.
    if "\n" in text or "," in text or '"' in text or ";" in text or "\t" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
