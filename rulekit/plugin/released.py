"""The one base class that the first release had. A mechanic that was written for it works as it did."""

from collections.abc import Mapping

from attrs import frozen

from rulekit.engine import (
    Advice,
    BaseMechanic,
    Game,
    Invariants,
    Measures,
    Positions,
    Prose,
    Share,
    State,
    Supplies,
    TurnRole,
)
from rulekit.rummy.search import SolverHints


@frozen(kw_only=True)
class Mechanic(BaseMechanic, Advice, Invariants, Measures, Positions, Prose, SolverHints, Supplies):
    """`BaseMechanic` with the first release's protocols. A metric is a `Share` if its meaning begins with "share"."""

    largest_rack = TurnRole.largest_rack

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.metrics = {name: Share(text) if text.startswith("share") else text for name, text in cls.metrics.items()}

    def measure(self, game: Game, state: State) -> Mapping[str, float]:
        return state.counted(self.metrics)
