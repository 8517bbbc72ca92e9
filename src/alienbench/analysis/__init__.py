"""From journals to metrics, statistics and reports."""
