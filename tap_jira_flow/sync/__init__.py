"""Decides what a run must read, and remembers what it has read."""
