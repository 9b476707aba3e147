"""Chooses by a style's weights."""

from collections.abc import Mapping

from rulekit.bots.options import other_plays, play_in, way_out
from rulekit.bots.styles.features import Prospect, features_of, prospects
from rulekit.bots.styles.weights import A_TILE, ACTION
from rulekit.bots.view import View
from rulekit.engine import Candidate, best_candidate

# These features are the same for all the plays of a turn, so they are no reason to look for further plays.
_SAME_FOR_ALL_PLAYS = (ACTION, "opening", "taken", "discard-")


def weighed(
    view: View, offered: list[Candidate], weights: Mapping[str, int], reach: int | None, may_vary_play: bool
) -> Candidate | None:
    """Return the choice whose advised worth, plus its weighted features, is greatest.

    A weight for something that the game lacks has no effect. With `may_vary_play`, smaller plays are weighed too.
    """
    features = features_of(view.game)
    weights = {name: weight for name, weight in weights.items() if name in features}
    choices = [each for each in offered if not each.chance]
    if not weights or not choices:
        return best_candidate(choices)

    plays = [each for each in choices if play_in(each)]
    if weights.get("going-out", 0) >= 0:
        out = way_out(view, plays)
        if out:
            return out
    depends_on_play = not all(name.startswith(_SAME_FOR_ALL_PLAYS) for name in weights)
    if plays and len(plays[0].actions) == 1 and depends_on_play and may_vary_play:
        choices += other_plays(view, plays[0], reach)

    def merit(prospect: Prospect) -> float:
        weighted = sum(weight * features[name](prospect) for name, weight in weights.items())
        return A_TILE * prospect.candidate.worth + weighted

    if len(choices) == 1:
        best = choices[0]
    else:
        best = max(prospects(view, choices), key=merit).candidate
    if play_in(best):
        return Candidate(best.actions[:1])  # what to lay after a take is weighed afterwards
    return best
