"""The person's sign-in: a browser profile, and the copy of its cookies from which every run starts."""

import json
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from onlooker_drivers.core.errors import SetupError
from onlooker_drivers.core.scenario_context import RunContext
from onlooker_drivers.core.user_folders import DATA
from onlooker_drivers.slack.live_settings import LiveSettings

SIGN_IN_AGAIN = "Run `onlooker slack login`."


@dataclass(frozen=True)
class SignInProfile:
    folder: Path

    @classmethod
    def of(cls, settings: LiveSettings, run: RunContext) -> "SignInProfile":
        if settings.profile and settings.profile.is_relative_to(run.root.resolve()):
            raise SetupError(
                f"The browser profile {settings.profile} is inside the project, where it could be committed. "
                "It signs in to Slack as you: set `profile` in [slack.live] to a folder outside, or leave it out."
            )
        return cls(settings.profile or DATA / "slack" / urlsplit(settings.client_url).netloc.replace(":", "-"))

    @property
    def session(self) -> Path:
        """The saved cookies. Only one browser can open a profile, but any number can read this file."""
        return self.folder / "sign-in" / "session.json"

    def private_folder(self, name: str) -> Path:
        folder = self.folder / name
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
            folder.chmod(0o700)
        except OSError as error:
            raise SetupError(f"{folder} cannot be made: {error.strerror}. Set `profile` in [slack.live].") from None
        return folder

    def save(self, state: Mapping[str, object]) -> None:
        # mkstemp makes it readable by its owner only, and a run that starts meanwhile never sees half a file.
        handle, draft = tempfile.mkstemp(dir=self.private_folder(self.session.parent.name))
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            json.dump(state, file)
        Path(draft).replace(self.session)
