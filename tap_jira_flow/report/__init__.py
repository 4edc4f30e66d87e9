"""Draws the flow views as one HTML page."""
