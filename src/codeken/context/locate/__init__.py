"""Ranking files and symbols for a task."""
