"""The requests of a person who sits at a game."""

from attrs import frozen

from rulekit.authoring.sheet import sheet
from rulekit.base.english import as_sentence
from rulekit.base.errors import RulekitError, error
from rulekit.engine import Action, IllegalAction
from rulekit.play.choices import verb_choices
from rulekit.play.draft import Draft
from rulekit.play.open_turn import OpenTurn
from rulekit.rummy.actions import TableChange
from rulekit.web.drawing import document_data, marked_rows, message_of, prose, rule_of
from rulekit.web.games.stream import seated_at
from rulekit.web.games.table import TurnCommand
from rulekit.web.games.view import view_of
from rulekit.web.site import Json, WebSite
from rulekit.web.steps import steps_of_change


@frozen(kw_only=True)
class SeatRequest:
    game: str
    seat: int
    is_guest: bool = False


@frozen(kw_only=True)
class CommandRequest(SeatRequest):
    command: TurnCommand
    revision: int  # the revision of the game that the person was looking at


def command(site: WebSite, request: CommandRequest) -> Json:
    """Carry out a command, and return the new view. A command that comes twice or late changes nothing."""
    table = seated_at(site, request.game, request.seat)
    site.lobby.advance_if_due(request.game)  # the time may have run out before any stream has noticed
    refusal: Json | None = None
    if request.revision == table.notes.revision:
        try:
            table.obey(request.seat, request.command)
        except IllegalAction as failure:
            marked = marked_rows(table.loop.open_turn.draft, failure.refusal)
            refusal = {
                "why": prose(as_sentence(failure.refusal.why)),
                "rule": rule_of(failure.refusal),
                "marked": marked,
            }
        except RulekitError as failure:
            refusal = {"why": prose(message_of(failure)), "rule": None, "marked": []}
        else:
            site.lobby.save(request.game)
    return {"view": view_of(table, request.seat), "refusal": refusal}


def hint(site: WebSite, request: SeatRequest) -> Json:
    """Return the advice for a seat: in words, and with a picture for each move if it moves tiles."""
    table = seated_at(site, request.game, request.seat)
    if not table.is_a_persons_turn or table.loop.state.seat != request.seat:
        raise error("a hint is given only in your own turn")
    turn = table.loop.open_turn
    game, seen = turn.game, turn.state.seen_by(request.seat)
    actions = turn.hint()
    steps = []
    for at, action in enumerate(actions):
        if isinstance(action, TableChange):
            steps = steps_of_change(Draft.of(game, game.after(seen, actions[:at])), action)
    texts = [_advice(turn, each) for each in actions]
    return {"words": prose(as_sentence(", and then ".join(texts))), "steps": steps, "revision": table.notes.revision}


def _advice(turn: OpenTurn, action: Action) -> str:
    if isinstance(action, TableChange):
        return action.summary(turn.game)
    if any(choice.verb == action.verb and choice.names_a_seat for choice in verb_choices(turn)):
        return f"{action.verb}, and choose seat {action.argument(turn.game)}"
    return action.text(turn.game)


def rule_sheet(site: WebSite, request: SeatRequest) -> Json:
    return {"sheet": document_data(sheet(seated_at(site, request.game, request.seat).loop.game))}
