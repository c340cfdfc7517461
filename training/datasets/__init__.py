"""From labelled files to the examples and targets that a network learns from."""
