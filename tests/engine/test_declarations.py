"""The tests of what the engine derives from a mechanic's declarations, such as views, keys and variables."""

import gc
import weakref
from itertools import chain
from random import Random
from types import SimpleNamespace

import pytest
from attrs import evolve, frozen

import rulekit
from rulekit import plugin
from rulekit.bots.counting import guessed
from rulekit.engine.keys import mechanics_keys
from rulekit.language import registry
from rulekit.language.registry import installed
from rulekit.plugin import SeatSlot, SeatZone, Sight, Slot, Zone, game_of
from rulekit.positions.describing import position_of
from rulekit.positions.states import state_for
from rulekit.rummy.melds import shapes_of

BID = SeatSlot("bid", 0, seen_by=Sight.OWNER, key="The player's bid.", variable="their bid")
TRUMP = Slot("trump", 0, seen_by=Sight.NOBODY)
RUSHED = Slot("rushed", False, lasts_a_turn=True, key="Whether this turn is rushed.", variable="it is rushed")
POCKET = SeatZone("pocket", seen_by=Sight.OWNER, key="The player's pocket.", variable="their pocket")
KITTY = Zone("kitty", seen_by=Sight.NOBODY, key="The kitty.")


@frozen(kw_only=True)
class Secrets(plugin.BaseMechanic):
    name = "secrets"
    declared_state = (BID, TRUMP, RUSHED, POCKET, KITTY)

    def set_up(self, game, state):
        TRUMP.set(state, 3)
        KITTY.set(state, (state.pool.pop(),))
        for seat in range(len(state.racks)):
            BID.set(state, seat, 10 + seat)
            POCKET.set(state, seat, (state.pool.pop(),))


@frozen(kw_only=True)
class Cards(plugin.BaseMechanic, plugin.Supplies):
    name = "cards"

    def supply(self, tileset):
        ace = plugin.numbered(1, tileset.suits[0])
        return evolve(tileset, names=((ace, "Ace"), (plugin.JOKER, "fool")), values=(25, *[5] * 12))


@frozen(kw_only=True)
class Released(plugin.Mechanic):
    name = "released"
    metrics = {"early": "share of deals in which seat 1 opened", "luck": "lucky draws"}

    def measure(self, game, state):
        return {**super().measure(game, state), "early": 0 in state.marks.get("opened", ())}


@pytest.fixture(autouse=True)
def with_mechanics(monkeypatch):
    for each in (Secrets, Cards, Released):
        monkeypatch.setitem(installed(), each.name, each)
    mechanics_keys.cache_clear()
    yield
    mechanics_keys.cache_clear()


def test_a_view_holds_only_what_its_seat_may_see():
    game = game_of(rulekit.load("extends classic\nuse secrets"))
    state = game.deal(2, "1")
    view = state.copy().seen_by(1)
    assert [BID.get(view, seat) for seat in (0, 1)] == [0, 11]
    assert [POCKET.get(view, seat) for seat in (0, 1)] == [(0,), POCKET.get(state, 1)]
    assert TRUMP.get(view) == 0
    assert KITTY.get(view) == (0,)
    assert BID.get(state, 0) == 10
    assert TRUMP.get(state) == 3
    guess = guessed(game, view, Random(0))
    assert sorted(chain(guess.pool, *guess.racks, *guess.zones.values())) == sorted(game.tileset.tiles)


def test_keys_and_variables_follow():
    rules = rulekit.load("extends classic\nuse secrets\nforbid play when rushed and tiles + count(pocket) < bid")
    turn = {"rack": "r1 r2 r3 k9", "after": "r1 r2 r3", "bid": 5, "rushed": "yes"}
    assert "is less than their bid" in rulekit.judge(rules, turn).why
    assert rulekit.judge(rules, turn, pocket="k1 k2").legal
    assert rulekit.judge(rules, turn, rushed="no").legal
    with pytest.raises(rulekit.RulekitError, match="3 copies of r1"):
        rulekit.judge(rules, turn, pocket="r1 r1")

    game = game_of(rules)
    state = state_for(game.parse({"rack": "r1", "bid": "5", "rushed": "yes", "pocket": "k1", "kitty": "k2"}))
    written = position_of(game, state, ())
    assert {key: written.get(key) for key in ("bid", "rushed", "pocket", "kitty")} == {
        "bid": 5,
        "rushed": "yes",
        "pocket": "k1",
        "kitty": None,
    }
    assert not RUSHED.get(game.after(state, [game.read_action(state, "draw")]))
    assert not RUSHED.get(game.suppose(state, "play", new_turn=True))
    assert RUSHED.get(state)


def test_the_tile_set_says_what_a_tile_is_called_and_worth():
    rules = rulekit.load("extends classic\nuse cards")
    play = rulekit.solve(rules, rack="ace r2 fool k13", opened=False)
    assert play.after == "Ace r2 fool"
    assert play.points == 35
    assert play.proved
    assert "worth 15 points" in rulekit.judge(rules, after="k11-13", opened=False).why
    assert rulekit.simulate(rules, deals=2, bots="casual,expert").cut_off == 0


def test_a_mechanic_of_the_first_release_keeps_its_base_its_marks_and_its_shares():
    metrics = rulekit.simulate("extends classic\nuse released", deals=3).metrics
    assert metrics["early"].mean == 1
    assert metrics["early"].high == 1
    assert metrics["luck"].mean == 0
    assert metrics["early"].low < 1


@pytest.mark.parametrize(
    ("base", "body", "said"),
    [
        (plugin.BaseMechanic, {"declared_state": BID}, "must be a tuple"),
        (plugin.BaseMechanic, {"declared_state": (Slot("seen", [], key="Seen."),)}, "must hold an int"),
        (plugin.MeldMechanic, {}, "no `description`"),
        (plugin.ScoreRole, {}, "lacks `outcome`"),
    ],
)
def test_a_mechanic_that_cannot_work_is_refused_as_it_is_installed(base, body, said, monkeypatch):
    entry = SimpleNamespace(
        name="mine", value="mine:Mine", load=lambda: type("Mine", (base,), {"name": "mine", **body})
    )
    monkeypatch.setattr(registry, "entry_points", lambda group: [entry])
    with pytest.raises(rulekit.RulekitError, match=said):
        installed.__wrapped__()


def test_what_is_worked_out_for_a_game_goes_with_it():
    rules = rulekit.load("extends classic\nforbid play when tiles > 3")
    game = plugin.Game(rules, game_of(rules).solver)
    assert shapes_of(game)
    assert game.plays(state_for(game.parse({"rack": "r1-5"})), plugin.Wish()).candidates
    alive = weakref.ref(game)
    del game
    gc.collect()
    assert alive() is None
