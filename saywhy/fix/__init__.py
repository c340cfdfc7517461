"""The parts of `saywhy fix`: the editor and its drafts, and the rewriting of history."""
