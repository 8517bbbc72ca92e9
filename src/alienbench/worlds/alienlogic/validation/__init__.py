"""What a world promises, and the blind styles that put its promise to the test."""
