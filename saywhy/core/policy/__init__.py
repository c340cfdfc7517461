"""What gets judged for a push, a pull request and a merge group."""
