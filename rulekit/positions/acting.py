"""Takes the actions that a position names."""

from rulekit.base.errors import RulekitError
from rulekit.engine import Action, IllegalAction, ParsedPosition, Positions, Purpose, Refusal, State, keys_for
from rulekit.rummy.actions import Pass, Play, drawn_tile
from rulekit.rummy.discard_actions import Drawn, put_back_drawn_tile


def act_out(state: State, position: ParsedPosition) -> Refusal | None:
    """Apply a position's actions to its state, as far as they go. Return the refusal of one that is illegal."""
    game = position.game
    turn = state.turn
    action_index = len(state.actions)
    # If a turn cannot begin with a pass, the action that leads up to the pass, such as a draw, comes first.
    is_a_late_pass = position.get("action") == Pass.verb and state.phase != Pass.phase
    if is_a_late_pass and position.has_any(keys_for(Purpose.LEAD_UP)):
        action_index += 1
    while state.turn == turn:
        try:
            action = _next_action(state, position, action_index)
        except IllegalAction as failure:
            return failure.refusal
        except RulekitError as failure:
            raise failure.within("in the turn") from None
        if not action:
            break
        if isinstance(action, Drawn):
            put_back_drawn_tile(game, state, "pool" in position, drawn_tile(game, state, position))
        if refusal := game.judge(state, action):
            return refusal
        game.apply(state, action)
        if isinstance(action, Drawn) and state.ending and "after" in position:
            return game.turn_role.refuse(game.turn_role.name, "the draw ends the deal, so no play can follow it")
        if action.is_free and not _names_other_actions(position):
            break
    return None


def _names_other_actions(position: ParsedPosition) -> bool:
    """Return whether a position names an action under any key except `action`."""
    return position.without(["action"]).has_any(keys_for(Purpose.ACTION | Purpose.LEAD_UP))


def _next_action(state: State, position: ParsedPosition, action_index: int) -> Action | None:
    """Return the position's next action. The one under the key `action` comes after `action_index` others."""
    game = position.game
    if "action" in position and len(state.actions) == action_index:
        return game.read_action(state, position["action"])
    if "via" in position and "after" in position:
        position = position.with_steps(position.steps)
    # Later mechanics build on earlier ones, so they are asked first.
    for act in reversed(game.each(Positions.act)):
        if action := act(game, state, position):
            return action
    if "after" in position and state.phase == Play.phase and not state.did(Play):
        return Play.through(state.table, position.steps)
    return None
