"""What the host needs around the bot: logs, signing in, housekeeping, health and care of the data."""
