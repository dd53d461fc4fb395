"""Measured errors and fitted slopes."""
