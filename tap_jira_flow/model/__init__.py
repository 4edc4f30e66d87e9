"""What an issue, its timeline and its event are. Pure: no network, files, settings or current time."""
