"""Experiments that need no settings: identities, embeddings and diagrams."""
