"""Real database servers, started on loopback in a temporary folder."""

import getpass
import glob
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

from conftest import needs

from pipeline import PipelineError
from pipeline.export.connecting import connected

PASSWORD = "s3cret"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def query(url, statement):
    with connected(url) as connection:
        result = connection.exec_driver_sql(statement)
        found = [tuple(row) for row in result] if result.returns_rows else None
        connection.commit()
        return found


@contextmanager
def server(set_up, start, url, refuses_root=True):
    who = {"user": "nobody", "extra_groups": []} if refuses_root and os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if who:
            shutil.chown(folder, "nobody")
        subprocess.run([part.format(folder) for part in set_up], check=True, capture_output=True, cwd=folder, **who)
        with subprocess.Popen(
            [part.format(folder) for part in start], stderr=subprocess.DEVNULL, cwd=folder, **who
        ) as process:
            try:
                for attempt in range(300, -1, -1):
                    try:
                        query(url, "SELECT 1")
                        break
                    except PipelineError:
                        assert attempt and process.poll() is None
                        time.sleep(0.1)
                yield
            finally:
                process.terminate()


def analysts_database(root):
    query(root, "CREATE DATABASE news")  # with the server's default character set, which in MariaDB is not Unicode
    query(root, f"CREATE USER analyst@localhost IDENTIFIED BY '{PASSWORD}'")
    query(root, "GRANT ALL ON news.* TO analyst@localhost")
    return f"{root.replace('root', f'analyst:{PASSWORD}')}/news"


@contextmanager
def mariadb():
    program, port = (needs("MariaDB", shutil.which("mariadbd", path=f"{os.environ['PATH']}:/usr/sbin")), free_port())
    set_up = [
        "mariadb-install-db",
        "--no-defaults",
        "--datadir={}/data",
        "--auth-root-authentication-method=normal",
        "--skip-test-db",
    ]
    start = [
        program,
        "--no-defaults",
        "--datadir={}/data",
        "--socket={}/socket",
        f"--port={port}",
        "--bind-address=127.0.0.1",
    ]
    with server(set_up, start, root := f"mysql://root@127.0.0.1:{port}"):
        yield analysts_database(root)


@contextmanager
def mysql():
    """Debian's `mysqld` is MariaDB, so the real one is where `make mysql` puts it."""
    program = needs("MySQL", shutil.which(os.environ.get("TFIDF_MYSQLD", f"{sys.prefix}/mysql/bin/mysqld")))
    port = free_port()
    common = [program, "--no-defaults", "--datadir={}/data", f"--user={getpass.getuser()}", "--skip-log-bin"]
    start = [*common, "--socket={}/socket", f"--port={port}", "--bind-address=127.0.0.1", "--mysqlx=OFF"]
    with server([*common, "--initialize-insecure"], start, root := f"mysql://root@127.0.0.1:{port}", False):
        yield analysts_database(root)


@contextmanager
def postgresql():
    program = needs(
        "PostgreSQL", max(glob.glob("/usr/lib/postgresql/*/bin/postgres"), default=shutil.which("postgres"))
    )
    url = f"postgresql://analyst:{PASSWORD}@127.0.0.1:{(port := free_port())}/postgres"
    set_up = [
        os.path.join(os.path.dirname(program), "initdb"),
        "-D",
        "{}/data",
        "-U",
        "analyst",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync",
    ]
    with server(set_up, [program, "-D", "{}/data", "-k", "{}", "-p", str(port), "-h", "127.0.0.1"], url):
        yield url


@contextmanager
def sqlite():
    with tempfile.TemporaryDirectory() as folder:
        yield os.path.join(folder, "a.sqlite")
