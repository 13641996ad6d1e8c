"""Readers of users' files, which refuse bad input and name the cause."""
