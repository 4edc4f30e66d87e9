"""Compares the database with Jira. It uses nothing of the model or the sync, whose mistakes it must not repeat.

Times are epoch milliseconds. What it prints names things by their numeric ids alone, so that it can be shared.
"""
