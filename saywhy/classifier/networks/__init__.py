"""The Keras definitions of the networks, which training and a GPU worker use."""
