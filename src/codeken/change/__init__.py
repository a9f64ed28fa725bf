"""Questions about a change: what it touches, what it reaches and what it broke."""
