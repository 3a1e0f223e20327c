"""`make release`: everything that a user installs, built so that one commit always gives the same bytes."""
