"""Real packets for the lab: OVN, Open vSwitch and amphorae in namespaces. See ../README.md."""

from pathlib import Path

SOURCE = Path(__file__).resolve().parent
