"""From journals to scores, intervals and comparisons: the content of `summary.json`."""
