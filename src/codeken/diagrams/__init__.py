"""Diagrams: parts of the graph that are small enough to draw, and the formats that they are written in."""
