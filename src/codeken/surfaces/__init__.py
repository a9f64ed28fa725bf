"""The ways in: each parses a request, runs an operation and prints the result."""
