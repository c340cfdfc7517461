"""A reverse proxy on loopback that ends TLS, and hides the public host and scheme as nginx does by default."""

import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.serving import make_server


@contextmanager
def tls_proxy(target):
    """Yield the proxy's address. Its certificate is self-signed."""
    assert urlsplit(target).hostname == "127.0.0.1"
    proxy = ProxyMiddleware(None, {}, timeout=90)

    def application(environ, respond):
        options = {"target": target, "host": urlsplit(target).netloc, "headers": {}, "remove_prefix": False}
        return proxy.proxy_to(options, environ["PATH_INFO"], "/")(environ, respond)

    server = make_server("127.0.0.1", 0, application, threaded=True, ssl_context="adhoc")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"https://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        server.server_close()
