"""Messages whose verdicts no usable model doubts."""

REASON = "Without a limit, one corrupt file was retried forever and blocked every upload behind it."
GOOD = f"Limit upload retries to five\n\n{REASON}"
NO_WHY = "Add a retry limit to the uploader"
VAGUE = "stuff"
UNTIDY = f"Limiting upload retries to five\n\n{REASON}"

ENFORCE = "mode: enforce\n"
