"""One folder per language: bytes in, facts out. Nothing here opens a file of the repository."""
