"""What every extractor is built from: a parser, a builder of facts, scopes, and a walk that joins them."""
