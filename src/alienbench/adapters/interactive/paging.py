"""Long replies in pages, since some MCP clients cut a result at 256 lines."""

from collections.abc import Sequence

from alienbench.adapters.interactive.session import Refusal

PAGE_LINES = 240


def pages_of(entries: Sequence[str]) -> list[str]:
    """Return the entries packed into pages. Only an entry longer than a page is split."""
    pages: list[list[str]] = []
    for entry in entries:
        lines = entry.split("\n")
        if pages and len(pages[-1]) + 1 + len(lines) <= PAGE_LINES:
            pages[-1] += ["", *lines]
        else:
            pages += [lines[at : at + PAGE_LINES] for at in range(0, len(lines), PAGE_LINES)]
    return ["\n".join(lines) for lines in pages]


def page_of(entries: Sequence[str], number: int, call: str) -> str:
    """Return one page, and how to get the next. `call` has `{}` for that page's number."""
    pages = pages_of(entries)
    if not 1 <= number <= len(pages):
        raise Refusal(f"There is no such page: they are numbered 1 to {len(pages)}.")
    if len(pages) == 1:
        return pages[0]
    onward = f" Read on with {call.format(number + 1)}." if number < len(pages) else ""
    return f"{pages[number - 1]}\n\n[Page {number} of {len(pages)}.{onward}]"
