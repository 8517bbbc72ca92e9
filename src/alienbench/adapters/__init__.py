"""Ways to run the benchmark from other frameworks. Each is a thin driver of one episode."""
