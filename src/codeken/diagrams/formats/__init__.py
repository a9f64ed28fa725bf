"""Writing a diagram for another program. Each writer is handed redacted data, and escapes every name."""
