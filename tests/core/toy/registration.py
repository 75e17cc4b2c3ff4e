"""A fourth target: a file that holds one word."""

from typing import ClassVar

from typer import Typer

from onlooker_drivers.core.diagnosis import Diagnosis
from onlooker_drivers.core.scenario_context import Driver
from onlooker_drivers.core.settings import CommandSection, ProjectPath
from onlooker_drivers.target.interface import Program, Target


class ToySettings(CommandSection):
    file: ProjectPath


class ToyDriver(Driver):
    def __init__(self, settings, scenario):
        self.word = settings.file.read_text()


class ToyTarget(Target):
    name = "toy"
    title = "Talking toy"
    example_settings = 'file = "word.toy"'
    needs = ("BATTERIES",)
    tags: ClassVar = {"batteries": "BATTERIES"}

    def settings_type(self):
        return ToySettings

    def driver_type(self):
        return ToyDriver

    def recognise(self, folder):
        return {"file": "word.toy"} if folder.read_text("word.toy") else None

    def skip_reason(self, settings, needs, run):
        return "batteries are not included" if "BATTERIES" in needs else None

    def programs(self):
        return [Program("toy-winder", {})]

    def diagnose(self, settings, live, open_run):
        return [Diagnosis("Toy", True, settings.file.name)]

    def commands(self, open_project):
        app = Typer()

        @app.command()
        def where():
            with open_project(2) as (settings, _):
                print(settings.file)

        return app
