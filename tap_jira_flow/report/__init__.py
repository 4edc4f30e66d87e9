"""Packs the facts, with the page that questions them, into one HTML file."""
