"""Processes that run one local job after another, since imports cost more than most jobs do.

Snakemake still decides what runs and when. A job's command is then a short one, which hands the job to an
idle worker and exits with its code.
"""

import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager

JOB = [sys.executable, "-P", "-m", "varinet.workflow.job"]
# SOCKET FILE LOG. With the `socket` module's own imports it would take three times as long.
HAND_OVER = (
    "import _socket, sys; to = _socket.socket(_socket.AF_UNIX); to.connect(sys.argv[1]); "
    "to.sendall(f'{sys.argv[2:]!a}\\n'.encode()); sys.exit(int(to.recv(8) or 1))"
)


class _Server(socketserver.ThreadingUnixStreamServer):
    request_queue_size = socket.SOMAXCONN
    idle: list[subprocess.Popen]

    def finish_request(self, request: socket.socket, _: object) -> None:  # type: ignore[override]
        try:
            worker = self.idle.pop()
        except IndexError:
            worker = subprocess.Popen(JOB, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        assert worker.stdin and worker.stdout
        worker.stdin.write(request.makefile("rb").readline())
        code, stays = worker.stdout.readline().split() or (b"1", b"0")  # nothing, if it was killed
        if stays == b"1":
            self.idle.append(worker)
        else:
            worker.communicate()
        request.sendall(code)


@contextmanager
def serving() -> Iterator[list[str]]:
    """Yields the command that runs a job file in a worker. Only this user can reach the socket."""
    with tempfile.TemporaryDirectory() as folder, _Server(f"{folder}/jobs", None) as server:  # type: ignore[arg-type]
        server.idle = []
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield [sys.executable, "-I", "-S", "-c", HAND_OVER, f"{folder}/jobs"]
        finally:
            server.shutdown()
            for worker in server.idle:
                worker.communicate()
