"""Validation, array types, `Box`, statistics and atomic writes."""
