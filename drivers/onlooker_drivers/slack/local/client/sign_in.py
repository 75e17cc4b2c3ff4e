"""Who may use the web client."""

import secrets

from aiohttp import web

_COOKIE_SECONDS = 7 * 24 * 3600


class ClientSignIn:
    """A fresh random password, and the sessions that were opened with it."""

    def __init__(self) -> None:
        self.password = secrets.token_urlsafe(18)
        self._sessions: set[str] = set()

    def expire_sessions(self) -> None:
        """Everybody has to sign in again. Any thread may call it."""
        self._sessions = set()

    def accepts(self, password: object) -> bool:
        return secrets.compare_digest(str(password).encode(), self.password.encode())

    def start_session(self, request: web.Request, response: web.StreamResponse) -> None:
        # It has the shape of Slack's own cookie, by which redaction knows it.
        session = f"xoxd-{secrets.token_hex(24)}"
        self._sessions.add(session)
        response.set_cookie(_cookie(request), session, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")

    def is_signed_in(self, request: web.Request) -> bool:
        return request.cookies.get(_cookie(request)) in self._sessions


def check_origin(request: web.Request) -> None:
    """A page on another port of this machine is sent our cookie too, so only the origin tells it from ours."""
    if request.headers.get("Origin") != str(request.url.origin()):
        raise web.HTTPForbidden(text="Only the local Slack's own pages may do that.")


def _cookie(request: web.Request) -> str:
    """Cookies know no ports, and two local Slacks must not sign each other out."""
    return f"d{request.url.port}"
