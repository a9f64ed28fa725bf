"""Web frameworks: which ones a package uses, the routes that it serves, and the requests that it sends.

Indexing only notes which files can take part (`marks`). When routes are asked for, those files are reduced
to a few terms that all languages share (`sketch`), and followed symbolically (`tracing`). A module for each
framework says what its calls mean. Nothing of the repository is ever run.
"""
