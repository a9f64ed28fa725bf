"""Tab completion in bash, zsh and fish. Each script asks ken, so it never goes out of date."""
