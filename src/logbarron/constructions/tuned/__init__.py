"""Our own construction, `approximate`."""
