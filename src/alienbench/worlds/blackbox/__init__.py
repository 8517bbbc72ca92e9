"""Blackbox: anyone's command, with a manual that may be stale."""
