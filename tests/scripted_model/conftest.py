import secrets

import pytest

from onlooker_drivers.scripted_model.model import scripted_model
from onlooker_drivers.scripted_model.script import Script


@pytest.fixture(scope="module")
def model():
    with scripted_model() as model:
        yield model


@pytest.fixture(params=[True, False], ids=["streaming", "whole"])
def streaming(request):
    return request.param


@pytest.fixture
def scripted(model):
    def script(*parts, cue=None, pace=1e6):
        cue = cue or secrets.token_hex(8)
        model.script(cue, Script(parts, pace=pace))
        return cue

    return script
