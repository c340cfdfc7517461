"""Every module here is served. Each has a Flask blueprint, `routes`, whose views say what they `@needs`."""
