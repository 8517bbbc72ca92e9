"""Checking someone's run: its worlds, probes, verdicts, budget and closed book."""
