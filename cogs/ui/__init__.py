"""Replies, buttons and forms, and the one error handler."""
