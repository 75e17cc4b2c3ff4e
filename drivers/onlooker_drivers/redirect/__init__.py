"""The hook that a product's Python and Node processes load first. It redirects their requests to this run's servers."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

PLAN_VARIABLE = "ONLOOKER_REDIRECT"
LOOPBACK = ("127.0.0.1", "localhost")
HOOKS = Path(__file__).parent / "hooks"


def redirect_variables(environment: Mapping[str, str], plan: Mapping[str, object]) -> dict[str, str]:
    """What to add to `environment`. The plan has the variables that are `pinned`, and each service to redirect."""
    script = json.dumps(str(HOOKS / "redirect.cjs"), ensure_ascii=False)
    return {
        PLAN_VARIABLE: json.dumps({**plan, "hook": str(HOOKS / "redirect.cjs")}),
        "PYTHONPATH": os.pathsep.join(filter(None, [str(HOOKS), environment.get("PYTHONPATH")])),
        "NODE_OPTIONS": f"{environment.get('NODE_OPTIONS', '')} --require {script}".strip(),
    }


def no_proxy_variables(environment: Mapping[str, str], hosts: Iterable[str]) -> dict[str, str]:
    """Both spellings of NO_PROXY, with these hosts added."""
    names = ("no_proxy", "NO_PROXY")
    listed = [host.strip() for name in names for host in environment.get(name, "").split(",")]
    # Clients disagree on whether a bare domain covers its subdomains.
    added = [form for host in hosts for form in ([host] if host in LOOPBACK else [host, f".{host}"])]
    return dict.fromkeys(names, "*" if "*" in listed else ",".join(dict.fromkeys(filter(None, listed + added))))
