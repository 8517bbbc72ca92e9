"""One episode for an MCP client or a person, whose context cannot be copied."""
