"""The three ways in which a scenario stops short. Each has its own status in every report."""


class ProductFault(AssertionError):
    """The product under test did something wrong: the scenario is *failed*."""


class SetupError(Exception):
    """Nothing could be judged: the scenario is *broken*. The message gives the cause and the fix."""


class Unavailable(Exception):
    """For a team's own steps: the scenario is *skipped*, with this reason. Never for what the product did."""
