"""Questions in plain English, turned into operations."""
