"""Carrying out a plan: trajectories, their calls, and the limits on those calls."""
