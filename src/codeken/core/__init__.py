"""What every layer shares: facts, config, errors, token estimates, redaction and git."""
