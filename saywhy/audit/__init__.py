"""`saywhy audit`: choose commits (selection), judge them (judging), count (totals), and report (page, summary)."""
