"""A web app with one page for each thing that a test needs, sound or faulty."""

import os
import sys
import time
from base64 import b64encode
from hashlib import sha1
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from uuid import uuid4


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, *args):
        super().__init__(*args, directory=Path(__file__).parent)

    def do_GET(self):
        if self.path == "/die":
            print("Out of memory", flush=True)
            os._exit(3)
        elif self.path == "/error":
            print("KeyError: 'template'", flush=True)
            self.send_error(500)
        elif self.path == "/cached":
            self.answer(uuid4().hex, ("Cache-Control", "max-age=3600"))
        elif self.path == "/slow":
            time.sleep(4)
            self.answer("Late")
        elif self.path == "/socket":
            self.answer_late_on_a_socket()
        elif self.path == "/broken.zip":
            self.answer("PK", ("Content-Type", "application/zip"), length=1000)
        else:
            super().do_GET()

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer("Saved")

    def answer_late_on_a_socket(self):
        key = self.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        self.wfile.write(b"HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n")
        self.wfile.write(b"Sec-WebSocket-Accept: %s\r\n\r\n" % b64encode(sha1(key.encode()).digest()))
        self.rfile.read(1)
        time.sleep(2.5)
        self.wfile.write(b"\x81\x08Declined")
        self.rfile.read()

    def answer(self, text, *headers, length=None):
        self.send_response(200)
        for header in [*headers, ("Content-Length", length or len(text))]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
