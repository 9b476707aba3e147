"""The game loop: matches, events and a person's unfinished turn."""

import pytest

import rulekit
from rulekit.bots.simple import greedy
from rulekit.engine import IllegalAction
from rulekit.play.events import TilesGained, TilesLost, TurnPlayed
from rulekit.play.loop import GameLoop
from rulekit.play.moves import Move
from rulekit.play.records import header
from rulekit.play.replaying import Record
from rulekit.play.seating import dealt
from rulekit.plugin import Draw, Pass, game_of
from rulekit.positions.states import state_for


def new_loop(variant, players=2, **options):
    game = game_of(rulekit.load(variant))
    return GameLoop(game, ["greedy"] * players, dealt(game, players, "0/1"), **options)


def loop_at(variant, **position):
    game = game_of(rulekit.load(variant))
    return GameLoop(game, ["human", "greedy"], state_for(game.parse(position)), events=[])


def make(loop, verb, words):
    loop.open_turn.move(Move.read(loop.game, verb, words))


def test_a_deal_can_read_the_earlier_deals_of_its_match():
    loop = new_loop("extends kids\nmatch.deals: 2", is_match=True)
    loop.play_deal([greedy, greedy])
    first = loop.game.outcome(loop.state)
    assert not loop.is_over

    loop.next_deal()
    assert loop.view().state.match.outcomes == (first,)
    assert loop.state.match.deal_number == 2
    loop.play_deal([greedy, greedy])
    assert loop.is_over


def test_a_record_that_the_loop_keeps_leads_to_the_same_state():
    loop = new_loop("river-draw", record=[])
    loop.play_deal([greedy, greedy])
    record = Record("".join([header(loop.game.rules), *loop.record_so_far()]).splitlines(), "deal.jsonl")
    assert len(list(record.turns())) == loop.state.turn
    assert record.loop.state.racks == loop.state.racks


def test_a_deal_goes_the_same_way_whether_or_not_it_is_recorded():
    plain = new_loop("remi")
    recorded = new_loop("remi", record=[])
    for loop in (plain, recorded):
        loop.play_deal([greedy, greedy])
    assert plain.state == recorded.state


def test_if_one_action_is_refused_none_is_taken():
    loop = new_loop("classic")
    draw = loop.game.read_action(loop.state, Draw.verb)
    with pytest.raises(IllegalAction):
        loop.act(draw, Pass())
    assert loop.state.turn == 0


def test_only_the_seat_that_draws_learns_the_tile():
    loop = new_loop("classic", events=[])
    top = loop.state.pool[-1]
    loop.act(loop.game.read_action(loop.state, Draw.verb))
    assert TilesGained([top], seen_by=0) in loop.events_for(0)
    assert [type(event) for event in loop.events_for(1, since=1)] == [TurnPlayed]


def test_a_stolen_tile_is_known_to_the_thief_and_the_victim_alone():
    loop = new_loop("extends classic\nuse surprises\nsurprises { steal: 20; two: 0; again: 0 }", 3, events=[])
    loop.act(loop.game.read_action(loop.state, "steal 2"))
    (gained,) = [event for event in loop.events_for(0) if isinstance(event, TilesGained)]
    assert TilesLost(gained.tiles, seen_by=1) in loop.events_for(1)
    assert not [event for event in loop.events_for(2) if isinstance(event, TilesGained | TilesLost)]


def test_moves_can_be_undone_and_change_nothing_until_the_turn_is_finished():
    loop = loop_at("classic", table="r1-3", rack="r4 k9")
    start = loop.state
    make(loop, "add", "k9 to 1")
    loop.open_turn.undo()
    make(loop, "add", "r4 to 1")
    assert loop.state is start

    loop.propose([loop.open_turn.finishing_action()])
    assert loop.game.table_text(loop.state.table) == "r1 r2 r3 r4"


def test_a_refusal_leaves_the_tiles_where_they_are():
    loop = loop_at("classic", table="r1-3", rack="r4 k9")
    make(loop, "add", "k9 to 1")
    with pytest.raises(IllegalAction):
        loop.propose([loop.open_turn.finishing_action()])
    assert loop.open_turn.has_moved_tiles


@pytest.mark.parametrize(
    "text",
    [
        "lay r4 J r6 | b1 b2 b3",
        "add r7 J=r8 to 3",
        "split 2 at r6",
        "move r7 from 1 to new",
        "move J to rack",
        "join 1 2",
        "replace r5 in 4",
        "replace r5",
    ],
)
def test_a_move_is_written_as_it_is_typed(text):
    game = game_of(rulekit.load("classic"))
    assert Move.read(game, *text.split(" ", 1)).text(game) == text
