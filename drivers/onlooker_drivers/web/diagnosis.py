"""What `onlooker doctor` checks of a web app. It starts nothing."""

from onlooker_drivers.core.diagnosis import Diagnosis
from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.processes import child_environment, fill, find_program
from onlooker_drivers.web.server import check_address_is_free, status_at
from onlooker_drivers.web.settings import WebSettings


def diagnose_server(settings: WebSettings) -> Diagnosis:
    try:
        return Diagnosis("Web app", True, _examine(settings))
    except SetupError as error:
        return Diagnosis("Web app", False, str(error))


def _examine(settings: WebSettings) -> str:
    if settings.command:
        find_program("Its server", fill(settings.command[0]), settings.cwd, child_environment(settings.env))
        if "{port}" not in settings.url:
            check_address_is_free(settings.url)
        return f"`{' '.join(settings.command)}` will serve {settings.url}"
    status = status_at(settings.url)
    if status is None:
        raise SetupError(f"Nothing answers at {settings.url}. Start the web app, or give [web] a `command` that does.")
    if not 200 <= status < 400:
        raise SetupError(f"{settings.url} answers with {f'status {status}' if status else 'an untrusted certificate'}.")
    return f"{settings.url} answers"
