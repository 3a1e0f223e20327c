"""Runs a command on a terminal, and answers what it asks."""

import os
import pty
import select
import subprocess
import termios
from collections.abc import Mapping, Sequence
from functools import partial

from .waiting import until

# Their index in what `tcgetattr` returns.
LOCAL_MODES = 3


def converse(line: Sequence[str], env: Mapping[str, str], answers: Mapping[str, str]) -> str:
    """Types each answer once its prompt is shown. The command must succeed. Returns all that it has shown."""
    __tracebackhide__ = True
    ours, theirs = pty.openpty()
    screen = bytearray()

    def shown() -> str:
        while select.select([ours], [], [], 0)[0]:
            screen.extend(os.read(ours, 4096))
        return screen.decode(errors="replace")

    def shows(prompt: str) -> bool:
        assert prompt in shown(), shown()
        return True

    def has_ended() -> bool:
        # A command cannot end while nobody reads its output.
        shown()
        return process.poll() is not None

    # In a session of its own, it cannot ask on the terminal of whoever runs the tests.
    process = subprocess.Popen(line, env=env, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
    try:
        for prompt, keys in answers.items():
            until(f"the terminal shows {prompt!r}", partial(shows, prompt))
            if "password" in prompt:
                # What is typed before the echo is switched off is thrown away.
                until("the echo is off", lambda: not termios.tcgetattr(theirs)[LOCAL_MODES] & termios.ECHO)
            os.write(ours, keys.encode())
        until("the command ends", has_ended)
        assert process.returncode == 0, shown()
        return shown()
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
