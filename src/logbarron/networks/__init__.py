"""ReLU networks: fast evaluation, explicit layers, archives and export."""
