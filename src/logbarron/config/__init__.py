"""The settings schema, its loader, and the paths of the workflow."""
