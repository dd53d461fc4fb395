"""Counterexamples to printed forms, each with a test of its repair. See docs/corrections.md."""
