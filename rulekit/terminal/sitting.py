"""A deal or a match between people and bots, written to its record as it goes."""

import sys
from pathlib import Path

import click
from attrs import Factory, define

from rulekit.base.english import listed
from rulekit.base.errors import error
from rulekit.base.files import lines_of, safe
from rulekit.base.writing import writing
from rulekit.bots.lookup import find_bot
from rulekit.documents.layout import wrapped
from rulekit.engine import Game, Timekeeping
from rulekit.play import records
from rulekit.play.events import DealBegan, DealEnded, Event, News, TilesGained, TilesLost, TurnPlayed
from rulekit.play.loop import GameLoop
from rulekit.play.records import HUMAN
from rulekit.play.replaying import Record
from rulekit.play.seating import dealt
from rulekit.positions.answers import described
from rulekit.terminal.keyboard import Keyboard
from rulekit.terminal.output import say
from rulekit.terminal.screen import Display, ending


@define
class Sitting:
    """A game loop in the terminal, with the file in which it is saved."""

    loop: GameLoop
    path: Path
    has_clock: bool
    display: Display = Factory(Display)
    _told: int = 0  # how many of the loop's events have been printed

    @classmethod
    def new(cls, game: Game, players: list[str], seed: int, path: Path, is_match: bool, has_clock: bool) -> "Sitting":
        state = dealt(game, len(players), f"{seed}/1")
        return cls(GameLoop(game, players, state, is_match=is_match, record=[], events=[]), path, has_clock)

    @classmethod
    def resumed(cls, path: Path) -> "Sitting":
        record = Record(lines_of(str(path)), str(path), keeps_lines=True)
        for _ in record.turns():  # replaying the turns rebuilds the loop
            pass
        if not record.loop:
            raise error(f"{path} has no deal to continue")
        record.loop.events = []
        return cls(record.loop, path, record.has_clock)

    def save(self) -> None:
        loop = self.loop
        with writing(self.path) as file:
            file.write(records.header(loop.game.rules, loop.match_rules is not None, self.has_clock))
            file.writelines(loop.record_so_far())

    def run(self) -> None:
        loop = self.loop
        bots = {seat: find_bot(name) for seat, name in enumerate(loop.players) if name != HUMAN}
        while not loop.is_over:
            if loop.state.ending:
                loop.next_deal()
            self._tell(None)
            if loop.state.seat in bots:
                loop.act(*loop.choice_of(bots[loop.state.seat]).actions)
                self._tell(None)
            else:
                self._take_turn(loop.state.seat)
        if loop.match_rules:
            winners = loop.match_rules.winners(loop.game, loop.match)
            say(f"The match goes to seat {listed((seat + 1 for seat in winners), 'and')}.")

    def _take_turn(self, seat: int) -> None:
        """Let a person play. If several people share the keyboard, each rack is shown only during its owner's turn."""
        game, state = self.loop.game, self.loop.state
        is_shared = self.loop.players.count(HUMAN) > 1 and sys.stdin.isatty()
        if is_shared:
            input(safe(f"Pass the keyboard to seat {seat + 1}, and press Enter. "))
            _clear_screen()
        say("", f"Turn {state.turn + 1}: seat {seat + 1}")
        clock = game.provider(Timekeeping)
        seconds = clock.seconds_for(game, state) if clock and self.has_clock else None
        Keyboard(self.loop, lambda: self._tell(seat), seconds, self.display).run(f"seat {seat + 1}")
        if is_shared and self.loop.state.seat != seat:
            input("Press Enter to hide your rack. ")
            _clear_screen()

    def _tell(self, seat: int | None) -> None:
        """Print the new events that a seat may know of, and save the game if a turn has ended.

        If only one person is playing, that person's seat is used in place of `seat`.
        """
        loop = self.loop
        if loop.players.count(HUMAN) == 1:
            seat = loop.players.index(HUMAN)
        events = loop.events_for(seat, since=self._told)
        self._told = len(loop.events or ())
        for event in events:
            say(*self._lines(event))
        if any(isinstance(event, TurnPlayed) for event in events):
            self.save()

    def _lines(self, event: Event) -> list[str]:
        loop = self.loop
        game = loop.game.pictured(loop.state)
        match event:
            case DealBegan(number) if number > 1:
                return ["", f"Deal {number}"]
            case TurnPlayed(seat, actions, results):
                who = f"seat {seat + 1}" if loop.players[seat] == HUMAN else f"seat {seat + 1} ({loop.players[seat]})"
                done = [*(action.summary(game) for action in actions), *described(results, game)]
                return wrapped(f"{who}: {', '.join(done)}", "    ", "")
            case News(text):
                return wrapped(text, "      ", "  ")
            case TilesLost(tiles):
                return [f"You lose: {game.tileset.name(tile)}" for tile in tiles]
            case TilesGained(tiles):
                return [f"You get: {', '.join(map(game.tileset.name, tiles))}"]
            case DealEnded():
                return ["", *ending(game, loop.state, loop.players), *self._totals()]
        return []

    def _totals(self) -> list[str]:
        if not self.loop.match_rules:
            return []
        totals = enumerate(self.loop.match_rules.totals(self.loop.match), 1)
        return ["Totals: " + "   ".join(f"seat {seat} {total:+g}" for seat, total in totals)]


def _clear_screen() -> None:
    click.clear()
    click.echo("\x1b[3J", nl=False)  # the scrollback too
