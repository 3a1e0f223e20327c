"""Crashes, a bad cloud, a bad API server and random histories, each followed by a check of the invariants."""
