"""Serves the chat's page, and passes its questions to the model. The model's bytes come back as they are."""

import http.client
import json
import os
import select
import sys
from contextlib import closing, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

MODEL = urlsplit(os.environ.get("OPENAI_BASE_URL", ""))


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, *args):
        super().__init__(*args, directory=Path(__file__).parent)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if not MODEL.netloc:
            self.answer_by_itself()
            return
        with closing(http.client.HTTPConnection(MODEL.netloc)) as model, suppress(OSError, http.client.HTTPException):
            model.request("POST", f"{MODEL.path}/chat/completions", body, {"Content-Type": "application/json"})
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            # Raw, so that the page's hanging up is seen while the model is silent.
            unread, in_body = b"", False
            while self.connection not in select.select([model.sock, self.connection], [], [])[0]:
                if not (data := model.sock.recv(65536)):
                    return
                unread += data
                if not in_body and b"\r\n\r\n" in unread:
                    unread, in_body = unread.partition(b"\r\n\r\n")[2], True
                while in_body and b"\r\n" in unread:
                    size, _, rest = unread.partition(b"\r\n")
                    if not (length := int(size, 16)):
                        return
                    if len(rest) < length + 2:
                        break
                    self.wfile.write(rest[:length])
                    unread = rest[length + 2 :]

    def answer_by_itself(self):
        given = ", ".join(name for name in ("HTTPS_PROXY", "ONLOOKER_REDIRECT") if os.environ.get(name))
        self.send_response(200)
        self.end_headers()
        for text in (
            f"Variables given to me: {given or 'none'}.\n\n",
            "```py\nretry(job)\n```\n\n",
            "Attempt 204 works.",
        ):
            choice = {"delta": {"content": text}, "finish_reason": "stop" if "works" in text else None}
            self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
