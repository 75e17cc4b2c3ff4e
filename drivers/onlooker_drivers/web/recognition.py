"""Recognises a web app for `onlooker init`, and guesses how it is started."""

import re
from pathlib import Path

from onlooker_drivers.target.interface import Table
from onlooker_drivers.target.product_folder import ProductFolder

_HOST = "127.0.0.1"
_URL = f"http://{_HOST}:{{port}}/"
_PORT_AND_HOST = ["--port", "{port}", "--host", _HOST]
# By the program that a script runs. Any other server is given PORT.
_NODE_OPTIONS = {
    r"vite(?! build)|astro (dev|preview)|nux[ti] dev|ng serve|react-router dev|vue-cli-service serve": _PORT_AND_HOST,
    r"webpack(-dev-server| serve)|parcel(?! build)": _PORT_AND_HOST,
    r"next(?! build)": ["--port", "{port}", "--hostname", _HOST],
    r"http-server": ["--port", "{port}", "-a", _HOST],
}
_NODE_PAGES = {"react-dom", "vue", "svelte", "preact", "solid-js", "lit", "@angular/core", "next", "nuxt", "astro"}
_NODE_PAGES |= {"ejs", "pug", "express-handlebars", "nunjucks", "hbs"}
_PYTHON_PAGES = re.compile(r"render_template|HTMLResponse|Jinja2Templates|StaticFiles|<(!doctype|html|h1|p)\b", re.I)


def recognise_web_app(folder: ProductFolder) -> Table | None:
    """A server that shows no page, such as a bare API, is no web app."""
    has_html = bool(folder.sources(".html"))
    return _node_app(folder, has_html) or _python_app(folder, has_html) or _static_site(folder)


def _node_app(folder: ProductFolder, has_html: bool) -> Table | None:
    name = next((name for name in ("dev", "start", "serve") if name in folder.scripts), None)
    if not name or not (has_html or _NODE_PAGES & folder.dependencies):
        return None
    # Options reach only the last command of a script.
    last = str(folder.scripts[name]).rpartition("&&")[2]
    for program, options in _NODE_OPTIONS.items():
        if re.match(rf"\s*(npx |cross-env |\w+=\S* )*({program})(\s|$)", last):
            if fixed := re.search(r"(?:--port|-p)[ =](\d+)", last):
                return {"command": ["npm", "run", name], "url": f"http://localhost:{fixed[1]}/"}
            return {"command": ["npm", "run", name, "--", *options], "url": _URL}
    sources = "\n".join(folder.sources(".js", ".mjs", ".cjs", ".ts").values())
    fixed = None if "env.PORT" in sources else re.search(r"(?:\.listen\(|\bport\s*[=:])\s*(\d{4,5})\b", sources, re.I)
    if fixed:
        return {"command": ["npm", "run", name], "url": f"http://localhost:{fixed[1]}/"}
    return {"command": ["npm", "run", name], "env": {"PORT": "{port}"}, "url": "http://localhost:{port}/"}


def _python_app(folder: ProductFolder, has_html: bool) -> Table | None:
    sources, python = folder.sources(".py"), folder.python_command()

    def find(pattern: str) -> tuple[str, re.Match[str]] | None:
        found = [(name, match) for name, text in sources.items() if (match := re.search(pattern, text, re.M | re.S))]
        usual = ("app", "main", "streamlit_app", "server", "home")
        return min(found, key=lambda each: (each[0].count("/"), Path(each[0]).stem.lower() not in usual), default=None)

    if (found := find("DJANGO_SETTINGS_MODULE.*execute_from_command_line")) and found[0].endswith("manage.py"):
        return {"command": [*python, found[0], "runserver", f"{_HOST}:{{port}}", "--noreload"], "url": _URL}
    if found := find(r"^(import|from) streamlit\b"):
        options = ["--server.port", "{port}", "--server.address", _HOST, "--server.headless", "true"]
        return {"command": [*python, "-m", "streamlit", "run", found[0], *options], "url": _URL}
    if found := find(r"^(?:import|from) gradio\b.*\.launch\((?:[^)]*server_port\s*=\s*(\d+))?"):
        if fixed := found[1][1]:
            return {"command": [*python, found[0]], "url": f"http://{_HOST}:{fixed}/"}
        return {"command": [*python, found[0]], "env": {"GRADIO_SERVER_PORT": "{port}"}, "url": _URL}
    if not (has_html or any(_PYTHON_PAGES.search(text) or "mount_gradio_app" in text for text in sources.values())):
        return None
    if found := find(r"^(\w+)(?:\s*:\s*\w+)?\s*=\s*(?:fastapi\.)?FastAPI\("):
        app = f"{found[0].removesuffix('.py').replace('/', '.')}:{found[1][1]}"
        return {"command": [*python, "-m", "uvicorn", app, *_PORT_AND_HOST], "url": _URL}
    if found := find(r"=\s*(?:flask\.)?Flask\("):
        app = found[0].removesuffix("/__init__.py")
        return {"command": [*python, "-m", "flask", "--app", app, "run", *_PORT_AND_HOST], "url": _URL}
    return None


def _static_site(folder: ProductFolder) -> Table | None:
    for place in (".", "public", "site", "www"):
        if (folder.root / place / "index.html").is_file():
            command = ["{python}", "-m", "http.server", "{port}", "--bind", _HOST]
            return {"command": command, "url": _URL} | ({} if place == "." else {"cwd": place})
    return None
