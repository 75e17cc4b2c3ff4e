"""How a product is pointed at the scripted model."""

from collections.abc import Mapping
from dataclasses import dataclass

from onlooker_drivers.core.processes import fill
from onlooker_drivers.core.redirect import LOOPBACK, no_proxy_variables, redirect_variables
from onlooker_drivers.scripted_model.providers import model_variables, redirect_plan


@dataclass(frozen=True)
class ModelAccess:
    url: str
    """The base address, with no path: `http://127.0.0.1:port`."""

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
        return filled | pinned | redirect_variables(filled, {"pinned": pinned, "model": redirect_plan(self.url)})
