"""Readers of users' tables, and the loader of saved networks."""
