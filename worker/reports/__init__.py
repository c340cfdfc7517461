"""All that contributors read on GitHub. These modules word a `Result`; they decide and fetch nothing."""
