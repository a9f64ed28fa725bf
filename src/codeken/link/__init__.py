"""The language-neutral resolver: it turns a file's references into edges by evaluating types."""
