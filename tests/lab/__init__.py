"""Real Kubernetes and OpenStack control planes on loopback. See README.md."""


class LabError(Exception):
    """A failure that is shown to the user as a message, with no traceback."""
