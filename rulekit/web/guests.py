"""What a guest's link allows: one seat of one game, or the Judge screen with the shipped variants."""

from typing import Any

from attrs import frozen

from rulekit.base.errors import error
from rulekit.language.citing import shipped

_FOR_ALL = ("/api/start", "/api/notice")
_FOR_A_JUDGE = ("/judge", "/api/judge/show", "/api/judge/best")
_FOR_A_SEAT = (
    "/play", "/api/games/events", "/api/games/command", "/api/games/hint", "/api/games/sheet", "/api/games/turns",
    "/api/games/turn",
)  # fmt: skip


@frozen
class Guest:
    """Someone who has a link. Without a `game`, the link is for the Judge screen."""

    game: str = ""
    seat: int = 0

    def may_ask_for(self, path: str) -> bool:
        return path in (*_FOR_ALL, *(_FOR_A_SEAT if self.game else _FOR_A_JUDGE)) or path.startswith("/static/")

    def confined(self, request: dict[str, Any]) -> dict[str, Any]:
        """Return a request as this guest may make it, whatever it says about files, games and seats."""
        variants = request.get("variants", [])
        if not isinstance(variants, list) or any(str(name) not in shipped() for name in variants):
            raise error("a guest can use only the variants that come with Rulekit")
        return {**request, "game": self.game, "seat": self.seat, "drafts": {}, "is_guest": True}
