"""Register the App through GitHub's manifest flow, from a one-time link."""
