"""The protocol, once: a state machine with no input or output."""
