"""The server's HTTP routes."""

from functools import partial

from aiohttp import web

from onlooker_drivers.slack.local.server.api import serve_call
from onlooker_drivers.slack.local.server.calls import METHODS
from onlooker_drivers.slack.local.server.encoding import MAX_REQUEST_BYTES
from onlooker_drivers.slack.local.server.methods.files import serve_upload
from onlooker_drivers.slack.local.server.response_url import serve_response
from onlooker_drivers.slack.local.server.state import APP, ServerState


def make_app(server: ServerState) -> web.Application:
    app = web.Application(client_max_size=MAX_REQUEST_BYTES)
    # A fixed path is found faster than a pattern, which is left for the methods that we lack.
    for name in METHODS:
        app.router.add_route("*", f"/api/{name}", partial(serve_call, server))
    app.router.add_route("*", "/api/{method:.+}", partial(serve_call, server))
    app.router.add_get("/link", partial(server.delivery.sockets.serve, APP.id))
    app.router.add_post("/upload/{file}/{secret}", partial(serve_upload, server))
    app.router.add_post("/respond/{secret}", partial(serve_response, server))

    async def shut_down(_: web.Application) -> None:
        for space in server.spaces.values():
            space.close()
        await server.delivery.webhook.close()

    app.on_shutdown.append(shut_down)
    return app
