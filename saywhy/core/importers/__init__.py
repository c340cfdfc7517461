"""Work out a config for `saywhy init`: from the config of another linter, or from the habits of a history."""
