"""GitHub: a cache of a repository's pull requests and issues. Only `client` uses the network."""
