"""Talking to a chat model, whatever the client. It imports no model library."""
