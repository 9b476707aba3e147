"""What is known of the built-in variables before any tile is dealt."""

from itertools import islice
from math import inf

from attrs import evolve

from rulekit.authoring.dead_rules.ranges import ANY, NOT_NEGATIVE, YES_OR_NO, Span
from rulekit.base.errors import RulekitError
from rulekit.engine import Game, Moment
from rulekit.language.expressions import Formula
from rulekit.language.syntax import Node
from rulekit.language.values import TRUTHS
from rulekit.language.variables import Scene, Type, Variable
from rulekit.rummy.actions import Draw, Pass, Play
from rulekit.rummy.discard_actions import TAKEN, Take
from rulekit.rummy.matches import DEAL_NUMBER, match_length
from rulekit.rummy.melds import has_melds, shapes_of
from rulekit.rummy.scoring import Scoring
from rulekit.rummy.subjects import own_scope
from rulekit.rummy.teams import player_counts, team_count

_MOST_MELDS_TRIED = 30_000


def variable_span(game: Game, variable: Variable, subject: str) -> Span:
    """Return the values that a built-in variable can have in a rule about a subject, such as `draw`."""
    if variable.name == "opened" and subject in ("opening", Moment.DEAL_START):
        return Span.of(0)
    if variable.type is Type.TRUTH:
        return YES_OR_NO
    if (subject, variable.name) == (Pass.verb, "pool") and game.rules.values.get("draw.play-at-once") is False:
        return Span.of(0)  # a player who does not play must draw if they can
    tileset = game.tileset
    stock = len(tileset.tiles)
    counts = player_counts(game.rules)
    deals = match_length(game) or inf
    has_absentees = TRUTHS.get(str(game.rules.values.get("match.out", "no")), True)
    known = {
        "players": Span(2 if has_absentees else counts[0], counts[-1]),
        "seat": Span(1, counts[-1]),
        "owner": Span(1, counts[-1]),
        "team": Span(1, team_count(game.rules) or counts[-1]),
        "rank": Span(1, counts[-1]),
        "others-opened": Span(0, counts[-1] - 1),
        "round": Span.of(1) if subject == "deal-start" else Span(1, game.rules["turn-limit"]),
        "turns": Span(0, game.rules["turn-limit"]),
        "pool": Span(1 if subject == Draw.verb else 0, stock),
        "jokers": Span(0, stock if game.changes_with_deal or tileset.special_jokers else tileset.jokers),
        "tiles": Span(1 if subject in (Play.verb, "opening") else 0, stock),
        "number": Span(0, tileset.numbers),
        "points": NOT_NEGATIVE,
        "added": NOT_NEGATIVE,
        DEAL_NUMBER: Span(1, deals),
        "deals-played": Span(1, deals),
        "deals-won": Span(0, deals if variable.scope == "match" else deals - 1),
    }
    return known.get(variable.name, ANY)


def length_span(game: Game, items: str, subject: str) -> Span:
    """Return how many items a list can have in a rule about a subject."""
    if items == TAKEN.name and subject in (Take.verb, Draw.verb):
        return Span.of(0)
    # A rule on an action sees the rack from before it, and a player with an empty rack takes no action.
    is_before_an_action = subject in (*game.verbs, "opening", Moment.TURN_START) or subject.startswith(own_scope(""))
    is_never_empty = items == "rack" and is_before_an_action and game.has(Scoring)
    return Span(1 if is_never_empty else 0, len(game.tileset.tiles))


def holds_for_no_meld(game: Game, loop: Node, formula: Formula) -> bool:
    """Return whether `any(... for m in melds)` is false of every meld that the tiles can make.

    That can be tried only if the loop asks about nothing but the tiles of one meld at a time.
    """
    body, item, items, *tests = loop.parts
    vocabulary = formula.vocabulary
    asked = [name for part in (body, *tests) for name in part.names()]
    variable = vocabulary.variable(items, *formula.scopes)
    if not has_melds(game) or not variable or variable.type is not Type.MELDS or game.changes_with_deal:
        return False
    if items.word in asked or f"{item}.place" in asked:
        return False

    one_meld = Variable("one", items.word, Type.MELDS, "", lambda scene: [scene.subject])
    of_items = tuple(each for each in vocabulary.variables if each.scope in ("tile", "meld"))
    try:
        test = evolve(vocabulary, variables=(*of_items, one_meld)).formula(loop, Type.TRUTH, "one")
        shapes = shapes_of(game)
        melds = shapes.melds(shapes.faces, game.tileset.jokers)
        is_met = any(test(Scene(game, subject=meld)) for meld in islice(melds, _MOST_MELDS_TRIED))
    except RulekitError:  # it asks about something else too
        return False
    return not is_met and next(melds, None) is None
