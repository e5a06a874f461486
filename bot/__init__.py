"""Hexhelm: a referee for ship movement in tabletop campaigns."""
