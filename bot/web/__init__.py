"""What the routes and pages of the receiver share."""
