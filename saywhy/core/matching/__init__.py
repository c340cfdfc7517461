"""The ways in which a message can fail to account for its change. Each gives its evidence as a sentence."""
