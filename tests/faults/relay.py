"""A TCP relay on loopback, which can lose its connections without closing them."""

import select
import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self._target = ("127.0.0.1", port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._sockets = [self._listener]
        self._peers = {}
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()
        for one in self._sockets:
            one.close()

    def vanish(self):
        """As when a host is replaced: old connections hear nothing more, and new ones work."""
        self._peers = {}

    def _run(self):
        while not self._stop.is_set():
            peers = self._peers
            for source in select.select([self._listener, *peers], [], [], 0.05)[0]:
                if source is self._listener:
                    self._accept()
                elif source in peers and peers is self._peers:
                    self._forward(source, peers)

    def _accept(self):
        near, far = self._listener.accept()[0], socket.create_connection(self._target)
        self._sockets += [near, far]
        self._peers.update({near: far, far: near})

    def _forward(self, source, peers):
        with suppress(OSError):
            if data := source.recv(65536):
                peers[source].sendall(data)
                return
        del peers[other := peers.pop(source)]
        other.close()
        source.close()
