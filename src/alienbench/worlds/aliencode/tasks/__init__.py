"""Tasks: their records, prompts and grading, and the bank of functions that they are made from."""
