"""The scientist: an agent that searches the grammar. It uses no model, and never sees a world."""
