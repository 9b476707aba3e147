"""A deal or a match between people and bots, written to its record as it goes."""

import sys
from pathlib import Path

import click
from attrs import Factory, define

from rulekit.base.errors import error, listed
from rulekit.base.files import lines_of, safe
from rulekit.base.writing import writing
from rulekit.bots.lookup import find_bot
from rulekit.bots.view import Memory
from rulekit.engine import Action, Game, Outcome, State
from rulekit.games import records
from rulekit.games.dealing import dealt
from rulekit.games.records import HUMAN
from rulekit.mechanics.clock import Clock
from rulekit.mechanics.match import Match, totals
from rulekit.questions.answers import described, results_of
from rulekit.reports.picture import ending, news
from rulekit.reports.text import say, wrapped
from rulekit.studies.deals import choose
from rulekit.terminal.keyboard import Keyboard
from rulekit.terminal.screen import Display
from rulekit.tiles.tile import in_rack_order, without


@define
class Sitting:
    game: Game
    players: list[str]
    state: State
    path: Path
    is_match: bool
    has_clock: bool
    lines: list[str]  # the record after its header, up to the last whole turn
    outcomes: list[Outcome] = Factory(list)
    memories: dict[int, Memory] = Factory(dict)  # the bots', for this deal
    told: State | None = None  # up to which the news of this deal has been told
    display: Display = Factory(Display)

    @classmethod
    def new(cls, game: Game, players: list[str], seed: int, path: Path, is_match: bool, has_clock: bool) -> "Sitting":
        state = dealt(game, len(players), f"{seed}/1")
        return cls(game, players, state, path, is_match, has_clock, [records.deal_line(1, state, players)])

    @classmethod
    def resumed(cls, path: Path) -> "Sitting":
        record = records.Record(lines_of(str(path)), str(path))
        lines: list[str] = []
        for turn in record.turns():
            if not turn.before.turn:
                lines.append(records.deal_line(turn.match or turn.deal, turn.before, turn.players))
            lines.append(records.turn_line(record.game, turn.before.seat, turn.moves, turn.after))
        if not record.state:
            raise error(f"{path} holds no deal to go on with")
        if not record.state.turn:
            lines.append(records.deal_line(record.number, record.state, record.players))
        about = record.game, record.players, record.state, path, record.is_match, record.has_clock
        return cls(*about, lines, record.outcomes, told=record.state)

    @property
    def is_over(self) -> bool:
        if not self.state.ending:
            return False
        return not self.is_match or self.game.mechanic(Match).is_over(self.game, self.outcomes)

    def save(self) -> None:
        state = self.state
        with writing(self.path) as file:
            file.writelines([records.header(self.game.rules, self.is_match, self.has_clock), *self.lines])
            if state.moves and not state.ending:
                file.write(records.turn_line(self.game, state.seat, state.moves, state, whole=False))

    def run(self) -> None:
        bots = {seat: find_bot(name) for seat, name in enumerate(self.players) if name != HUMAN}
        while not self.is_over:
            if self.state.ending:
                self._deal_again()
            state = self.state
            if not self.told:
                self._tell_news()
            if state.seat in bots:
                random = state.chance(("bot", len(state.moves)))
                memory = self.memories.setdefault(state.seat, {})
                for action in choose(self.game, state, bots[state.seat], random, memory, tidy=True).actions:
                    self._commit(action)
            else:
                self._hand_over()
                seconds = self.game.mechanic(Clock).seconds_for(self.game, state) if self.has_clock else None
                keyboard = Keyboard(self.game, state.copy(), self._commit_for_person, seconds, self.display)
                keyboard.run(f"seat {state.seat + 1}")
        if self.is_match:
            winners = self.game.mechanic(Match).winners(self.game, self.outcomes)
            say(f"The match goes to seat {listed((seat + 1 for seat in winners), 'and')}.")

    def _deal_again(self) -> None:
        seed = "/".join(self.state.seed.split("/")[:2])
        self.state = dealt(self.game, len(self.players), seed, self.outcomes)
        self.lines.append(records.deal_line(1, self.state, self.players))
        self.memories = {}
        self.told = None
        say("", f"Deal {len(self.outcomes) + 1}")

    def _tell_news(self) -> None:
        say(*(line for item in news(self.game, self.told, self.state) for line in wrapped(item, "      ", "  ")))
        self.told = self.state

    def _hand_over(self) -> None:
        """With several people at one keyboard, a rack shows only once its owner is there."""
        if self.players.count(HUMAN) > 1 and sys.stdin.isatty():
            input(safe(f"Pass the keyboard to seat {self.state.seat + 1}, and press Enter. "))
            _hide()
        say("", f"Turn {self.state.turn + 1}: seat {self.state.seat + 1}")

    def _commit(self, action: Action) -> None:
        """The state is replaced whole, so that Ctrl-C never saves half an action."""
        game, before = self.game, self.state
        pictured = game.pictured(before)
        after = game.after(before, [action])
        moves = (*before.moves, action)
        done = [records.turn_line(game, before.seat, moves, after)] if after.turn > before.turn else []
        self.state, self.lines = after, self.lines + done
        if done:
            who = f"seat {before.seat + 1}"
            if self.players[before.seat] != HUMAN:
                who += f" ({self.players[before.seat]})"
            won = described(results_of(game, before, after, {}))
            say(*wrapped(f"{who}: {', '.join([*(move.summary(pictured) for move in moves), *won])}", "    ", ""))
            self._tell_news()
            self.save()
        if self.players.count(HUMAN) == 1 and (seat := self.players.index(HUMAN)) != before.seat:
            say(
                *(f"You lose: {pictured.tileset.name(tile)}" for tile in without(before.racks[seat], after.racks[seat]))
            )
        if after.ending:
            self.outcomes.append(game.outcome(after))
            say("", *ending(game, after, self.players))
            if self.is_match:
                so_far = enumerate(totals(game, self.outcomes), 1)
                say("Totals: " + "   ".join(f"seat {seat} {total:+g}" for seat, total in so_far))

    def _commit_for_person(self, action: Action) -> State:
        seat, had = self.state.seat, self.state.rack[:]
        self._commit(action)
        if (got := without(self.state.racks[seat], had)) and not self.state.ending:
            say(f"You get: {', '.join(map(self.game.pictured(self.state).tileset.name, in_rack_order(got)))}")
        if self.players.count(HUMAN) > 1 and sys.stdin.isatty() and self.state.seat != seat:
            input("Press Enter to hide your rack. ")
            _hide()
        return self.state


def _hide() -> None:
    click.clear()
    click.echo("\x1b[3J", nl=False)  # the scrollback too
