"""The kinds of world, and how one is named, built, saved and opened."""
