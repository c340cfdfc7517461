"""Turn labelled files into the examples and targets that a network learns from."""
