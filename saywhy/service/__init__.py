"""What the receiver and the workers share: settings, credentials, logs, the broker and processes."""
