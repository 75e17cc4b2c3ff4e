"""How a product is pointed at the scripted model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from onlooker_drivers.core.processes import fill
from onlooker_drivers.core.proxy.access import ProxyAccess
from onlooker_drivers.redirect import LOOPBACK, no_proxy_variables, redirect_variables
from onlooker_drivers.scripted_model.providers import OLLAMA_PORT, model_variables, redirect_plan


@dataclass(frozen=True)
class ModelAccess:
    url: str
    """The base address, with no path: `http://127.0.0.1:port`."""
    proxy: ProxyAccess
    folder: Path
    """For files that last as long as the run."""

    def environment(self, environment: Mapping[str, str]) -> dict[str, str]:
        """A process's whole environment, changed so that its model calls arrive here.

        A placeholder such as `{openai_base_url}` in a value is filled. Those variables and ours are pinned.
        """
        ours = model_variables(self.url)
        placeholders = {name.lower(): value for name, value in ours.items()}
        filled = {name: fill(value, **placeholders) for name, value in environment.items()}
        pinned = {name: value for name, value in filled.items() if value != environment[name]}
        pinned |= ours | no_proxy_variables(filled, LOOPBACK)
        filled.pop("ANTHROPIC_AUTH_TOKEN", None)
        tls = {"ports": self.proxy.tls_ports, "authority": self.proxy.authority}
        hook = redirect_variables(filled, {"pinned": pinned, "model": redirect_plan(self.url), "tls": tls})
        return filled | pinned | self.proxy.variables(filled, self.folder) | hook

    def chromium_switches(self, switches: Sequence[str] = ()) -> list[str]:
        """A browser's or an Electron app's switches, with those that send its model calls here."""
        port = urlsplit(self.url).port or 0
        return self.proxy.chromium_switches(
            switches, {f"{host}:{OLLAMA_PORT}": port for host in (*LOOPBACK, "0.0.0.0")}
        )
