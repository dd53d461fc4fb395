"""The paper's bounds, exact expectations, identities and counterexamples."""
