"""Following sketches symbolically. A value is worked out only when a route or a request depends on it."""
