"""One MySQL server per lab, reachable only through a socket in the lab's private directory."""

import os
import time

import pymysql
from pymysql.constants import CLIENT

from .. import LabError, cache
from . import processes
from .layout import Lab

# Relative to the lab directory, where all its processes run, so that a deep directory cannot
# exceed the length limit on socket paths.
SOCKET = "data/db/mysql.sock"

# Nothing here has to survive a crash of the machine.
_STORAGE = (
    "--innodb-redo-log-capacity=16M",
    "--innodb-file-per-table=0",
    "--innodb-doublewrite=0",
    "--innodb-flush-log-at-trx-commit=0",
    "--innodb-flush-method=nosync",
    "--innodb-use-native-aio=0",
    "--innodb-log-writer-threads=0",
    "--skip-log-bin",
    "--performance-schema=0",
)


def url(schema: str) -> str:
    return f"mysql+pymysql://root@localhost/{schema}?unix_socket={SOCKET}&charset=utf8"


def initialise(lab: Lab) -> None:
    processes.run(lab, "mysql", [*_server(lab), "--initialize-insecure"])


def start(lab: Lab) -> None:
    options = [
        "--socket=mysql.sock",
        "--pid-file=mysql.pid",
        "--skip-networking",
        "--mysqlx=0",
        # Clients would encrypt even on this socket, which only costs time.
        "--tls-version=",
        "--max-connections=1000",
        # Octavia creates one project's load balancers in turn, which takes long on a small machine.
        "--innodb-lock-wait-timeout=300",
        "--innodb-buffer-pool-size=256M",
    ]
    processes.spawn(lab, "mysql", [*_server(lab), *options])
    deadline = time.monotonic() + 120
    while not (lab.dir / SOCKET).exists():
        if not processes.live_pid(lab, "mysql") or time.monotonic() > deadline:
            raise LabError(f"MySQL did not start; {processes.log_tail(lab, 'mysql')}")
        time.sleep(0.05)
    time.sleep(0.1)


def execute(lab: Lab, statement: str, *values: str) -> int:
    """Returns the number of rows that the statement matched."""
    directory = os.open(lab.dir, os.O_PATH)
    socket = f"/proc/self/fd/{directory}/{SOCKET}"
    try:
        connection = pymysql.connect(user="root", unix_socket=socket, autocommit=True, client_flag=CLIENT.FOUND_ROWS)
        with connection, connection.cursor() as cursor:
            return cursor.execute(statement, values)
    finally:
        os.close(directory)


def _server(lab: Lab) -> list[str]:
    as_root = ["--user=root"] if os.geteuid() == 0 else []
    return [str(cache.programs() / "mysqld"), "--no-defaults", f"--datadir={lab.dir / 'data/db'}", *as_root, *_STORAGE]
