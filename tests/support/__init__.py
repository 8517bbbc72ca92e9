"""What tests in several folders share: helpers, scripted agents and mock servers."""
