"""Questions about the code as it is: where a symbol is, what it says and who uses it."""
