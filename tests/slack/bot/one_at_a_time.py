"""Acknowledges an event, and hears nothing more until it has answered."""

import json
import os
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlencode
from urllib.request import urlopen

LONGER_THAN_SLACK_WAITS = 4


def post(**fields):
    form = urlencode({"token": os.environ["SLACK_BOT_TOKEN"], **fields}).encode()
    urlopen(f"{os.environ['SLACK_API_URL']}/chat.postMessage", form).close()


class Events(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        challenge, event = body.get("challenge", "").encode(), body.get("event", {})
        self.send_response(200)
        self.send_header("Content-Length", str(len(challenge)))
        self.end_headers()
        self.wfile.write(challenge)
        if event.get("type") != "app_mention":
            return
        if "Go away" in event["text"]:
            self.server.server_close()
            post(channel=event["channel"], text="Goodbye.")
            time.sleep(600)
        time.sleep(LONGER_THAN_SLACK_WAITS)
        post(channel=event["channel"], text="It is Paris.")


HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Events).serve_forever()
