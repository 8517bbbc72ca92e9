"""The scientist: an explorer with no model, which searches the grammar. It never sees a world."""
