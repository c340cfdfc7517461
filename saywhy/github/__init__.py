"""The one gateway to GitHub. Nothing else imports PyGithub."""
