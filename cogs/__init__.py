"""Discord and nothing else: each cog parses a command, calls the core and words the result."""
