"""The ladder: what each level and split draws on, and the manual that it shows."""
