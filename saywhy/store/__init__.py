"""The database: its schema, its migrations, and one module for each kind of thing kept in it."""
