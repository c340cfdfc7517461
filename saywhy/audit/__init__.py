"""`saywhy audit`: read a history once (survey), keep only counts and a few examples (tally), and draw them (page)."""
