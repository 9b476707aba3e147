"""The games of one server, each under the name of its record file."""

from pathlib import Path

from rulekit.base.errors import RulekitError
from rulekit.base.files import lines_of
from rulekit.play.records import HUMAN
from rulekit.play.replaying import players_in
from rulekit.web.folder import Folder
from rulekit.web.games import saved
from rulekit.web.games.table import TableNotes, WebTable
from rulekit.web.guests import Guest
from rulekit.web.orders import RECORD_SUFFIX, check_bots


class Lobby:
    """The open games. `changes` counts the changes to each, so that its pages know when to draw it again."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._tables: dict[str, WebTable] = {}
        self._stamps: dict[str, object] = {}  # each file as this server last read or wrote it
        self.changes: dict[str, int] = {}
        self.guests: dict[str, Guest] = {}  # by the key in their link

    def add(self, table: WebTable) -> str:
        """Save a new game under the first name that is free, and return that name."""
        name = self._folder.free_name("game", RECORD_SUFFIX)
        self._tables[name] = table
        # A game that was deleted may have had this name, and its links must not lead to the new game.
        self.guests = {key: guest for key, guest in self.guests.items() if guest.game != name}
        self.save(name)
        self._admit(name, table.notes)
        return name

    def table(self, name: str) -> WebTable:
        """Return a game. It is read again if something else, such as the terminal game, has changed its file."""
        path = self._path(name)
        known = self._tables.get(name)
        if known and _stamp(path) in (self._stamps[name], None):
            return known
        table = saved.restored(path, name, known.notes if known else None)
        if bots := [player for player in table.loop.players if player != HUMAN]:
            check_bots(self._folder, bots)
        if known:
            table.watchers = known.watchers
        self._tables[name] = table
        self._stamps[name] = _stamp(path)
        self._admit(name, table.notes)
        self.announce(name)
        return table

    def known(self, name: str) -> WebTable:
        """Return a game that has been opened, as it was last seen."""
        return self._tables[name]

    def save(self, name: str) -> None:
        self.announce(name)
        saved.save(self._tables[name], self._path(name))
        self._stamps[name] = _stamp(self._path(name))

    def advance_if_due(self, name: str) -> None:
        """Let a bot move or a person's time run out, if the moment for that has come, and then save the game."""
        table = self._tables[name]
        if table.is_due:
            table.advance()
            self.save(name)

    def announce(self, name: str) -> None:
        self.changes[name] = self.changes.get(name, 0) + 1

    def saved_games(self) -> list[str]:
        """Return the records in which people played, with the newest first."""
        found = []
        for name in self._folder.names(RECORD_SUFFIX):
            try:
                if saved.notes_in(self._path(name)) or HUMAN in players_in(lines_of(str(self._path(name)))):
                    found.append(name)
            except RulekitError:  # it is some other file
                continue
        return sorted(found, key=lambda name: -self._path(name).stat().st_mtime)

    def admit_earlier_guests(self) -> None:
        """Make the links of the saved games work again, after the server has been started anew."""
        for name in reversed(self.saved_games()):
            if notes := saved.notes_in(self._path(name)):
                self._admit(name, notes)

    def _admit(self, name: str, notes: TableNotes) -> None:
        for seat, (person, key) in enumerate(zip(notes.names, notes.keys, strict=False)):
            if person:
                self.guests[key] = Guest(name, seat)

    def _path(self, name: str) -> Path:
        return self._folder.path(name, RECORD_SUFFIX)


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None
