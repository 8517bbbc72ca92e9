"""Tasks: their records, prompts and grading, and the argument forms that they are made from."""
