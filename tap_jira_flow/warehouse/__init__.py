"""Runs the SQL in `transform/`, or prints it for another engine."""
