"""The rules of `check`, one to a file. An error must be certain; what only may break is a warning."""
