"""Warnings about effects that cannot happen when their trigger fires."""

from collections.abc import Iterator, Sequence

from rulekit.authoring.dead_rules.evaluation import Known
from rulekit.authoring.dead_rules.flow import GOING_OUT, Flow, Site, may_play_on_after_going_out
from rulekit.authoring.dead_rules.ranges import Span
from rulekit.base.errors import Problem, warning
from rulekit.engine import Game, Moment
from rulekit.language.syntax import Node
from rulekit.rummy.actions import Play
from rulekit.rummy.discard_actions import Discard
from rulekit.rummy.effects import Effect
from rulekit.rummy.house_rules import conditions_of
from rulekit.rummy.scoring import Scoring


def dead_effects(game: Game, flow: Flow) -> Iterator[Problem]:
    for site in flow.sites:
        if not site.can_hold:
            continue
        for at, effect in enumerate(site.rule.effects):
            if not effect.needs_play:
                continue
            found = _why_dead(game, site, effect, site.rule.effects[:at])
            if found:
                reason, fix = found
                yield warning(f"`{effect.verb}` does nothing here, because {reason}", site.rule.place, fix)
                break


def _why_dead(game: Game, site: Site, effect: Effect, earlier: Sequence[Effect]) -> tuple[str, str] | None:
    """Return why an effect cannot happen, and the fix. The result is None if it can."""
    if any(each.ends_deal for each in earlier):
        return "the deal has ended before it", "put `end` last"
    if _is_only_for_going_out(game, site):
        return (
            "the player has gone out, which ends the deal",
            f"write `on {GOING_OUT} then ...`, which comes before the end",
        )
    if site.rule.subject == GOING_OUT and effect.needs_a_turn and not may_play_on_after_going_out(game):
        return "the deal ends with this turn", "let the player draw too, or set `last-turns`"
    is_refilled = any(each.refills_pool for each in earlier)
    if effect.draws and not is_refilled and not _can_hold_with_a_pool(game, site):
        return "the pool is empty", "put `reshuffle` before it, if the game has discards, or use another event"
    return None


def _can_hold(site: Site, known: Known) -> bool:
    return site.evaluation.assuming(True, {**(site.seen or {}), **known}) is not None


def _can_hold_with_a_pool(game: Game, site: Site) -> bool:
    if site.rule.subject in game.verbs and _is_refilled_on(game, site.rule.subject):
        return True
    with_tiles = site.evaluation.span(Node("name", "pool", site.rule.place), {}).within(1, len(game.tileset.tiles))
    return with_tiles is not None and _can_hold(site, {"pool": with_tiles})


def _is_refilled_on(game: Game, verb: str) -> bool:
    """Return whether a trigger on an action may refill the pool. The conditions of the others do not see that."""
    return any(
        effect.refills_pool for rule in conditions_of(game, "on") if rule.subject == verb for effect in rule.effects
    )


def _is_only_for_going_out(game: Game, site: Site) -> bool:
    """Return whether a trigger's condition holds only if the player's rack ends empty."""
    rule = site.rule
    if "rack" not in rule.formula.uses or not game.has(Scoring):
        return False
    stock = len(game.tileset.tiles)

    def leaves_a_tile(given_up: int) -> bool:
        known = {"count(rack)": Span(given_up + 1, stock), "count(laid)": Span.of(given_up), "tiles": Span.of(given_up)}
        return _can_hold(site, known)

    if rule.subject in (Play.verb, "opening"):
        return not any(map(leaves_a_tile, range(1, stock)))
    if rule.subject == Discard.verb:
        return not leaves_a_tile(1)
    if rule.subject == Moment.TURN_END and not game.rules.values.get("last-turns"):
        return not leaves_a_tile(0)
    return False
