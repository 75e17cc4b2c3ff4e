"""Answers "pong": at once, after a wait (/slow), in two halves (/stream), or with a count that may be cached."""

import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

visits = count(1)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        time.sleep({"/slow": 2.5, "/never": 600}.get(self.path, 0))
        self.send_response(200)
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Cache-Control", "max-age=3600" if self.path == "/count" else "no-store")
        self.end_headers()
        self.wfile.write(str(next(visits)).encode() if self.path == "/count" else b"po")
        if self.path != "/count":
            time.sleep(2.5 if self.path == "/stream" else 0)
            self.wfile.write(b"ng")

    do_POST = do_GET


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
