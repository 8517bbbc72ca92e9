"""Ways to take the benchmark from outside the runner. Each is a thin driver of one episode."""
