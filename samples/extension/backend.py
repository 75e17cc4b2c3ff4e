"""The extension's backend: finds sentences that argue weakly, by the phrases that give them away."""

import json
import os
import re
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TELLS = [
    ("Personal attack", "critical", r"only an? (?:fool|idiot)|too (?:stupid|ignorant) to"),
    ("False choice", "critical", r"either we .+ or "),
    ("Appeal to the crowd", "significant", r"every(?:one|body) (?:knows|agrees)"),
    ("Slippery slope", "significant", r"next thing you know|will inevitably"),
    ("Unnamed authority", "minor", r"(?:experts|studies) (?:say|show|agree)"),
]


def find_weak_arguments(text: str) -> list[dict[str, str]]:
    return [
        {"quote": sentence.strip(), "kind": kind, "severity": severity}
        for sentence in re.split(r"(?<=[.!?])", text)
        for kind, severity, tell in TELLS
        if re.search(tell, sentence, re.IGNORECASE)
    ]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.answer(HTTPStatus.OK if self.path == "/health" else HTTPStatus.NOT_FOUND)

    def do_OPTIONS(self) -> None:
        self.answer(HTTPStatus.OK)

    def do_POST(self) -> None:
        try:
            article = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            findings = find_weak_arguments(article["text"])
        except (ValueError, KeyError, TypeError):
            self.answer(HTTPStatus.BAD_REQUEST, error='Send JSON with a "text".')
        else:
            self.answer(HTTPStatus.OK, findings=findings)

    def answer(self, status: HTTPStatus, **fields: object) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        # The extension asks for no host permission, so its calls are cross-origin.
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Allow-Headers", "Content-Type")
        self.end_headers()
        self.wfile.write(json.dumps(fields).encode())


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", "8787"))), Handler).serve_forever()
