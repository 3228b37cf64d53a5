"""Processes that run one local job after another, since imports cost more than most jobs do.

Snakemake still decides what runs and when. A job's command is then this file, which hands the job to an idle
worker and exits with its code: `python workers.py SOCKET FILE LOG`. It imports only the standard library.
"""

import json
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager

JOB = [sys.executable, "-P", "-m", "varinet.workflow.job"]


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
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield [sys.executable, "-I", "-S", __file__, f"{folder}/jobs"]
        finally:
            server.shutdown()
            for worker in server.idle:
                worker.communicate()


if __name__ == "__main__":
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(sys.argv[1])
        connection.sendall(f"{json.dumps(sys.argv[2:])}\n".encode())
        sys.exit(int(connection.recv(8) or 1))
