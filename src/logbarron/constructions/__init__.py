"""Constructions of a network from a target, with one module for each method."""
