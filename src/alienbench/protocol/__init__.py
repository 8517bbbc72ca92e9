"""The benchmark's protocol, as a state machine with no input or output."""
