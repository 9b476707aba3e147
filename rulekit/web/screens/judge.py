"""The Judge screen. The page sends a position and perhaps a gesture, and gets the new position with its verdicts."""

from collections import Counter
from typing import Literal

from attrs import Factory, evolve, frozen

from rulekit import positions
from rulekit.base.english import as_sentence, counted
from rulekit.base.errors import RulekitError, error
from rulekit.engine import Game, Position
from rulekit.engine.keys import CORE_KEYS, mechanics_keys, turn_keys
from rulekit.loading import game_of
from rulekit.play.draft import Draft
from rulekit.play.gestures import Gesture, after_gesture, picked_up, put_down
from rulekit.positions.answers import described
from rulekit.positions.drafts import draft_after, draft_before, naming_keys
from rulekit.positions.keys import for_game, keys_of, normalised
from rulekit.positions.readings import READINGS
from rulekit.tiles.looks import as_seen, lacking
from rulekit.tiles.tile import bare, in_rack_order, is_numbered, suit
from rulekit.web.drawing import draft_data, face_of, faces_of, marked_rows, message_of, prose, rule_of
from rulekit.web.site import Json, WebSite
from rulekit.web.steps import steps_of

_MOST_VARIANTS = 12
_DRAWN_KEYS = ("table", "rack", "after", "via", "opened", "unopened")  # the page has controls of its own for these


@frozen
class JudgeRequest:
    """A position, and perhaps a change to it. The tiles are those of the first variant.

    While the position is set up, `added` names a tile from the box, and `removes` says that the tiles go back there.
    """

    position: dict[str, str]
    variants: list[str] = Factory(list)
    drafts: dict[str, str] = Factory(dict)
    stage: Literal["setup", "turn"] = "setup"
    gesture: Gesture | None = None
    added: str = ""
    removes: bool = False


def show(site: WebSite, request: JudgeRequest) -> Json:
    games = _games(site, request)
    first = next(iter(games.values()))
    position = {**naming_keys(first), **{key: text for key, text in request.position.items() if text.strip()}}
    game = first.named_by(normalised(position))
    if request.gesture:
        position = _changed(game, position, request, request.gesture)
    before = draft_before(game, position)
    after = draft_after(game, position)
    has_a_turn = not position.keys().isdisjoint(turn_keys())
    keys = {key: (CORE_KEYS | mechanics_keys())[key] for each in games.values() for key in keys_of(each)}
    return {
        "position": position,
        "before": draft_data(before),
        "after": draft_data(after, before.melds),
        "palette": _palette(before),
        "keys": {key: meaning for key, meaning in keys.items() if key not in _DRAWN_KEYS},
        "verdicts": [_verdict(name, each, position, after) for name, each in games.items()] if has_a_turn else [],
    }


def _games(site: WebSite, request: JudgeRequest) -> dict[str, Game]:
    names = request.variants or list(READINGS)
    if len(names) > _MOST_VARIANTS:
        raise error(f"choose {_MOST_VARIANTS} variants at most")
    return {name: game_of(site.folder.load(name, request.drafts)) for name in names}


def _changed(game: Game, position: dict[str, str], request: JudgeRequest, gesture: Gesture) -> dict[str, str]:
    """Return a position after a gesture. A change to how the turn begins also takes back the turn."""
    unchanged = {key: text for key, text in position.items() if key not in ("after", "via")}
    before = draft_before(game, position)
    if request.stage == "turn":
        table = after_gesture(draft_after(game, position), gesture).table
        return unchanged if table == before.table else unchanged | {"after": game.table_text(table) or "empty"}
    if request.added:
        draft = put_down(before, [game.notation.tile(request.added)], gesture)
    elif request.removes:
        draft, _ = picked_up(before, list(gesture.tiles))
    else:
        draft = after_gesture(before, gesture)
    changed = unchanged | {"table": game.table_text(draft.table), "rack": game.tileset.text(draft.hand)}
    return {key: text for key, text in changed.items() if text}


def _palette(draft: Draft) -> list[list[Json]]:
    """Return one of each tile in the box, in a row for each suit, with the number of copies that are not in use."""
    game = draft.game
    name = game.tileset.name
    left = Counter(map(name, game.tileset.tiles))
    left.subtract(name(bare(tile)) for row in (*draft.melds, draft.hand) for tile in row)
    rows: dict[int | None, list[Json]] = {}
    by_look = {as_seen(tile): tile for tile in game.tileset.tiles}
    for look in in_rack_order(by_look):
        tile = by_look[look]
        row = suit(look) if is_numbered(look) else None
        rows.setdefault(row, []).append({"face": face_of(game, tile), "left": left[name(tile)]})
    return list(rows.values())


def _verdict(name: str, game: Game, position: Position, after: Draft) -> Json:
    rules = game.rules
    found: Json = {"variant": name, "title": rules.title, "source": rules.sources[0] if rules.sources else ""}
    try:
        verdict = positions.judge(game, for_game(game, position))
    except RulekitError as failure:
        return found | {"legal": None, "why": prose(message_of(failure)), "notes": [], "melds": [], "marked": []}
    named = game.named_by(normalised(position))
    refusal = verdict.refusal
    return found | {
        "legal": verdict.legal,
        "why": prose(as_sentence(verdict.why)),
        "rule": rule_of(refusal) if refusal else None,
        "notes": [prose(as_sentence(note)) for note in (*described(verdict.results, game), *verdict.notes)],
        "melds": [faces_of(named, meld) for meld in refusal.melds] if refusal else [],
        "marked": marked_rows(after, refusal) if refusal else [],
    }


def best_play(site: WebSite, request: JudgeRequest) -> Json:
    """Return the play that lays most tiles under the first variant, as a picture after each of its moves."""
    first = next(iter(_games(site, request).values()))
    position = for_game(first, request.position)
    play = positions.solve(first, position)
    game = first.named_by(position)
    if not play.tiles:
        return {"summary": "No tile can be laid." if play.proved else "No play was found in time.", "steps": []}
    table, after = play.tables
    before = draft_before(game, position)
    taken_first = lacking(game.notation.tiles(play.laid), before.hand)
    draft = evolve(before, melds=table, hand=(*before.hand, *taken_first))
    summary = f"The best play lays {counted(play.tiles, game.tileset.piece)}."
    if not play.proved:
        summary += " The search was cut short, so a better play may exist."
    lead_up = play.moves[: len(play.moves) - len(play.typed_moves)] if taken_first else ()
    return {"summary": summary, "steps": steps_of(draft, play.typed_moves, after, lead_up), "after": play.after}
