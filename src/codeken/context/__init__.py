"""Packs the code for a task into a budget."""
