"""Scenarios with real packets. See README.md."""
