"""Keeps the stored graph equal to the files on disk, and offers other trees as views of it."""
