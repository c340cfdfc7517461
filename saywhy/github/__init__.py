"""The only code that calls GitHub. Nothing else imports PyGithub."""
