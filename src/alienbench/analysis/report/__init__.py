"""Showing results: as text, as a page, as figures and as CSV."""
