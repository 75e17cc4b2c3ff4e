"""The server's addresses."""

from functools import partial

from aiohttp import web

from onlooker_drivers.slack.local.server.api import serve_call
from onlooker_drivers.slack.local.server.calls import METHODS
from onlooker_drivers.slack.local.server.encoding import MAX_REQUEST_BYTES
from onlooker_drivers.slack.local.server.methods.files import serve_upload
from onlooker_drivers.slack.local.server.response_url import serve_response
from onlooker_drivers.slack.local.server.team import APP, Team


def make_app(team: Team) -> web.Application:
    app = web.Application(client_max_size=MAX_REQUEST_BYTES)
    # A fixed path is found faster than a pattern, which is left for the methods that we lack.
    for name in METHODS:
        app.router.add_route("*", f"/api/{name}", partial(serve_call, team))
    app.router.add_route("*", "/api/{method:.+}", partial(serve_call, team))
    app.router.add_get("/link", partial(team.delivery.sockets.serve, APP.id))
    app.router.add_post("/upload/{file}/{secret}", partial(serve_upload, team))
    app.router.add_post("/respond/{secret}", partial(serve_response, team))

    async def hang_up(_: web.Application) -> None:
        for space in team.spaces.values():
            space.close()
        await team.delivery.webhook.close()

    app.on_shutdown.append(hang_up)
    return app
