"""The games, pure: no I/O beyond their own tables, no Discord, and the dice are passed in."""
