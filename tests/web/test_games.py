"""What the server sends to a seat and what it accepts from one, tested without a browser."""

import json
from collections import Counter
from pathlib import Path

import pytest
from driving import ask, request
from project import SHIPPED, in_ci

import rulekit
from rulekit.play.layout import order_after
from rulekit.play.seating import players_for
from rulekit.rummy.actions import Pass, TableChange
from rulekit.tiles.tile import HIDDEN, bare
from rulekit.web import sharing
from rulekit.web.games.table import TurnCommand
from rulekit.web.games.view import view_of
from rulekit.web.screens import afterwards, new_game, play
from rulekit.web.site import WebSite

SEED = 987654321
SECRETIVE = {
    "gifts": "extends classic\ncounter gifts starts at 2\n"
    "action give(tile) when gifts > 0 then give tile to next, take 1 from gifts\n",
    "market": "extends classic\nuse market\nmarket.tiles: 3\ntable.loose: 4\ntiles.wild: number = 2\n",
}
FIRST = ["kids", "gifts", "okey-101", "market", "river-draw"]
EVERY_GAME = [*FIRST, *(name for name in SHIPPED if name not in FIRST)]


@pytest.fixture
def site():
    site = WebSite(None)
    yield site
    site.close()


def start(site, variant, people=2, bots=0):
    if variant in SECRETIVE:
        Path(variant := f"{variant}.rules").write_text(SECRETIVE[Path(variant).stem])
    seats = [new_game.SeatOrder(f"Person {seat}") for seat in range(people)] + [new_game.SeatOrder(bot="greedy")] * bots
    name = new_game.new_game(site, new_game.NewGameRequest(variant, seats=seats, seed=SEED, pace=0))["game"]
    return name, site.lobby.table(name)


def tile_names(data):
    """Yield the name of each tile anywhere in some data."""
    if isinstance(data, dict) and "spoken" in data:
        yield data["name"]
    elif isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from tile_names(each)


def with_other_secrets(state, seat):
    """Return a state that a seat cannot tell from this one: the tiles that it cannot see have changed places."""
    other = state.copy()
    rows = [other.pool, *(rack for each, rack in enumerate(other.racks) if each != seat)]
    hidden = [tile for row in rows for tile in row]
    for row in rows:
        row[:] = [hidden.pop() for _ in row]
    return other


def view_of_state(table, state, seat):
    loop = table.loop
    kept = loop.state, loop._open_turn
    loop.state, loop._open_turn = state, None
    try:
        return view_of(table, seat) | {"stamp": 0}
    finally:
        loop.state, loop._open_turn = kept


@pytest.mark.parametrize("variant", in_ci(4, EVERY_GAME))
def test_a_whole_deal_offers_every_advised_action_and_gives_no_secret_away(site, variant):
    people = 3 if variant in SECRETIVE else players_for({variant: rulekit.load(variant)}, None)
    name, table = start(site, variant, people)
    loop = table.loop
    known = [set() for _ in range(people)]  # the names of the tiles that each seat has ever been able to see
    while not loop.state.ending:
        game, mover = loop.game.named_in(loop.state), loop.state.seat
        for seat in range(people):
            seen = loop.state.seen_by(seat)
            rows = [*seen.racks, *seen.table, *seen.zones.values(), game.tileset.wilds]
            for tile in [bare(tile) for row in rows for tile in row if tile != HIDDEN]:
                known[seat] |= {game.tileset.name(tile), game.tileset.pictured.name(tile)}
            view = view_of(table, seat)
            known[seat] |= {name + star for name in tile_names(view["lines"]) for star in ("", "*")}
            assert str(SEED) not in json.dumps(view)
            assert set(tile_names(view["log"])) <= known[seat]
            assert Counter(tile_names(view["picture"]["rack"])).total() == len(loop.open_turn.state.racks[seat])
            assert view_of_state(table, loop.state, seat) == view_of_state(
                table, with_other_secrets(loop.state, seat), seat
            )

        advised = loop.open_turn.hint()[0]
        offered = view_of(table, mover)["turn"]
        if isinstance(advised, TableChange):
            assert offered["mayMove"]
        elif not isinstance(advised, Pass):
            (choice,) = [each for each in offered["choices"] if each["verb"] == advised.verb]
            assert (
                choice["needs"]
                or advised.text(game) in [form["text"] for form in choice["forms"]]
                or choice["argument"] == "TILES"
            )
        hint = play.hint(site, play.SeatRequest(game=name, seat=mover))
        assert set(tile_names([step["picture"]["rack"] for step in hint["steps"]])) <= known[mover]
        table.obey(mover, TurnCommand("follow-hint"))

    if loop.is_over:
        as_guest = {"game": name, "seat": 0, "is_guest": True}
        turns = afterwards.turns(site, play.SeatRequest(**as_guest))["turns"]
        assert not any(turn["larger"] for turn in turns if turn["seat"])
        assert afterwards.past_turn(site, afterwards.PastTurnRequest(**as_guest, number=1))["picture"]["rack"] == []


def test_a_command_that_comes_twice_late_or_out_of_turn_changes_nothing(site):
    name, table = start(site, "classic")

    def draw(seat, revision):
        command = TurnCommand("act", action="draw")
        return play.command(site, play.CommandRequest(game=name, seat=seat, command=command, revision=revision))

    assert "not your turn" in str(draw(1, 0)["refusal"])
    for seat, revision in [(0, 0), (0, 0), (1, 0), (1, 1), (0, 0), (0, 1)]:
        draw(seat, revision)
    assert [len(rack) for rack in table.loop.state.racks] == [15, 15]


def test_the_clock_waits_for_a_person_who_has_not_joined(site):
    _, table = start(site, "classic")
    table.has_clock = True
    table.begin_turn()
    assert view_of(table, 1)["secondsLeft"] is None
    table.watchers[0] += 1
    table.begin_turn()
    assert 0 < view_of(table, 1)["secondsLeft"] <= 60


def test_a_game_moves_to_the_terminal_and_back(site, run):
    name, table = start(site, "classic", people=1, bots=1)
    keys = table.notes.keys
    assert "Saved" in run(f"play --resume {name}", input="draw\nquit\n").stdout
    again = site.lobby.table(name)
    assert again.loop.state.turn == 2
    assert again.notes.keys == keys
    assert "Person 0: " in str(view_of(again, 0)["log"])


def test_a_record_cannot_name_code_to_run(site):
    name, _ = start(site, "classic", people=1, bots=1)
    Path("other.jsonl").write_text(Path(name).read_text().replace('"greedy"', '"os:getcwd"'))
    with pytest.raises(Exception, match="no bot `os:getcwd` in the list"):
        site.lobby.table("other.jsonl")


def test_the_look_back_names_the_readings_that_refuse_a_turn(site, run):
    run("simulate joker-free --deals 1 --players 2 --seed 1 --jobs 1 --record free.jsonl")
    turns = afterwards.turns(site, play.SeatRequest(game="free.jsonl", seat=0))["turns"]
    ours = [at + 1 for at, turn in enumerate(turns) if "joker-strict" in [each["reading"] for each in turn["refusals"]]]
    replayed = run("replay free.jsonl --under joker-strict --json").stdout.splitlines()
    assert ours == [json.loads(line)["turn"] for line in replayed] != []


def test_melds_keep_their_places():
    shown = ((1, 2, 3), (4, 5, 6), (7, 8, 9))
    table = ((10, 11, 12), (7, 8, 9), (4, 5, 6, 13), (1, 2, 3))
    assert order_after(shown, table) == [3, 2, 1, 0]


def test_a_guests_link_gives_one_seat_or_the_judge_and_nothing_else(server):
    (server.folder / "ours.rules").write_text("extends classic\n")
    games = [ask(server, "games/new", variant="classic", seats=[{"name": "Ada"}, {"name": "Bo"}])["game"] for _ in "ab"]
    ada, bo, judge = (each["link"] for each in ask(server, "games/invitations", game=games[0])["invitations"])
    draw = {"command": {"kind": "act", "action": "draw"}, "revision": 0}
    answer = ask(server, "games/command", link=bo, game=games[1], seat=0, is_guest=False, **draw)
    assert answer["view"]["seat"] == 1
    assert "not your turn" in str(answer["refusal"])

    for link in (ada, judge):
        assert ask(server, "start", link=link)["files"] == []
        for name in ("files/open", "files/save", "rules/check", "runs/start", "games/new", "games/invitations"):
            assert ask(server, name, link=link) == {"status": 403}
    assert ask(server, "judge/show", link=ada, position={}) == {"status": 403}
    assert ask(server, "games/hint", link=judge) == {"status": 403}
    assert "only the variants" in ask(server, "judge/show", link=judge, position={}, variants=["ours.rules"])["error"]
    assert len(ask(server, "judge/show", link=judge, position={"after": "r1 r2 r3"})["verdicts"]) == 7
    assert "once it is over" in ask(server, "games/turns", link=ada)["error"]
    assert request(server, "GET", "/guest/wrong/play")[0].status == 403
    assert request(server, "GET", ada.removeprefix(server.origin).replace("/play", "/rules"))[0].status == 403


def test_the_home_address_is_read_from_the_interfaces(monkeypatch):
    class Interface:
        isup = True
        family = sharing.socket.AF_INET

        def __init__(self, address):
            self.address = address

    interfaces = {"lo": Interface("127.0.0.1"), "docker0": Interface("172.17.0.1"), "wlan0": Interface("192.168.1.5")}
    monkeypatch.setattr(sharing.psutil, "net_if_stats", lambda: interfaces)
    monkeypatch.setattr(sharing.psutil, "net_if_addrs", lambda: {name: [each] for name, each in interfaces.items()})
    assert sharing.home_address() == "192.168.1.5"
    del interfaces["wlan0"], interfaces["docker0"]
    with pytest.raises(Exception, match="no address on a home network"):
        sharing.home_address()
