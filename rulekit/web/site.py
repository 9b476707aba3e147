"""The state of one server: its folder, its runs and its games."""

import threading
from typing import Any

from rulekit.web.folder import Folder
from rulekit.web.games.lobby import Lobby
from rulekit.web.guests import Guest
from rulekit.web.referee import RefereeThread
from rulekit.web.runs import Runs
from rulekit.web.sharing import Sharing

Json = dict[str, Any]


class WebSite:
    def __init__(self, sharing: Sharing | None) -> None:
        self.sharing = sharing
        self.folder = Folder()
        self.referee = RefereeThread()
        self.runs = Runs()
        self.lobby = Lobby(self.folder)
        self.is_closing = threading.Event()  # tells the event streams to end
        if sharing:
            self.lobby.admit_earlier_guests()
            self.lobby.guests[sharing.judge_key] = Guest()

    def guest(self, key: str) -> Guest | None:
        """Return what the key in a link allows. Without `--share`, no link works."""
        return self.lobby.guests.get(key) if self.sharing else None

    def close(self) -> None:
        self.runs.close()
        self.referee.close()
