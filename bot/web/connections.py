"""How a receiver keeps and closes its connections, where gunicorn's own way would lose deliveries."""

import contextlib
from concurrent.futures import Future
from typing import Any

from gunicorn.workers.gthread import TConn, ThreadWorker

IDLE_SECONDS = 125
"""How long an idle connection stays open.

A proxy answers 502 if the server closes a connection just as the proxy sends a request on it. The proxy must therefore
be the one to close it, which common proxies do after 60 to 120 seconds.
"""


class ReceiverWorker(ThreadWorker):  # type: ignore[misc]
    """Closes each connection on the thread that served it.

    Closing waits up to two seconds for the client to close its end. gunicorn does that on the thread that accepts
    connections, so five slow clients would make a delivery miss GitHub's limit of ten seconds.
    """

    def handle(self, conn: TConn) -> Any:
        if not (stays_open := super().handle(conn)):
            with contextlib.suppress(OSError):
                conn.close(graceful=True)
        return stays_open

    def finish_request(self, conn: TConn, fs: Future[Any]) -> None:
        if conn.sock.fileno() == -1:
            self.nr_conns -= 1
        else:
            super().finish_request(conn, fs)

    def murder_pending(self) -> None:
        """A receiver that is stopping does not wait for connections that have never sent anything."""
        if not self.alive:
            for conn in self.pending_conns:
                conn.timeout = 0
        super().murder_pending()
