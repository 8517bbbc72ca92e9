"""Studies in files: reading one, the suites, and the `study.toml` that repeats a run."""
