"""The families of models that `saywhy train` knows, and how each is built."""
