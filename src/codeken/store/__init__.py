"""SQLite: the schema and every SQL statement."""
