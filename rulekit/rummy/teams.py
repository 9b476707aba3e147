"""Partners, who win together and share a score."""

from collections.abc import Iterator, Mapping

from attrs import frozen

from rulekit.base.english import listed
from rulekit.base.errors import Problem, warning
from rulekit.engine import BaseMechanic, Game, MatchState, Measures, Outcome, Prose, Sentence, Settlement, Share, State
from rulekit.language.component import setting
from rulekit.language.rules import Rules
from rulekit.language.syntax import Statement
from rulekit.language.values import Number
from rulekit.language.variables import Scene, Type, Variable


def team_count(rules: Rules) -> int | None:
    teams: int | None = rules["teams"] if "teams" in rules.settings else None
    return teams


def player_counts(rules: Rules) -> list[int]:
    """Return the numbers of players that the rules allow. With teams, these are the ones that make equal teams."""
    return [count for count in rules["players"] if count % (team_count(rules) or 1) == 0]


def fewest_players(rules: Rules) -> int:
    """Return the smallest number of players. With teams, it is the smallest with which everyone has a partner."""
    counts = player_counts(rules)
    return next((count for count in counts if count != team_count(rules)), rules["players"][0])


def every_seat(game: Game) -> Iterator[Scene]:
    """Yield a scene for each seat at each number of players, for a formula that depends on nothing else."""
    for players in player_counts(game.rules):
        for seat in range(players):
            yield seat_scene(game, players, seat)


def seat_scene(game: Game, players: int, seat: int = 0) -> Scene:
    """Return a scene without tiles, which gives only the seat and the number of players."""
    match = MatchState(deal_number=game.deal_number)
    return Scene(game, State([[] for _ in range(players)], [], match=match), seat)


def team_of(game: Game, seat: int) -> int:
    """Return a seat's team, counted from 0. Without teams, each seat is a team of its own."""
    teams = team_count(game.rules)
    return seat % teams if teams else seat


def side_of(game: Game, state: State, seat: int) -> list[int]:
    """Return a seat and its partners."""
    return [each for each in state.seats if team_of(game, each) == team_of(game, seat)]


def opponents_of(game: Game, state: State, seat: int) -> list[int]:
    """Return the seats of the other teams or, without teams, the other seats."""
    return [each for each in state.seats if team_of(game, each) != team_of(game, seat)]


@frozen(kw_only=True)
class Teams(BaseMechanic, Measures, Prose, Settlement):
    """The mechanic `teams`: partners win together, and share one score."""

    name = "teams"
    precedence = 55
    heading = "Players"
    variables = (Variable("seat", "team", Type.NUMBER, "the player's team", lambda s: team_of(s.game, s.seat) + 1),)

    teams: int | None = setting(
        "teams",
        Number(2, 6, or_none=True),
        "The players form this many teams. Around the table, the seats go to each team in turn.",
        as_before="none",
    )

    @classmethod
    def is_implied_by(cls, statement: Statement) -> bool:
        return (statement.kind, statement.name) == ("setting", "teams")

    def problems(self, game: Game) -> Iterator[Problem]:
        if self.teams and not any(count > self.teams for count in player_counts(game.rules)):
            message = f"{game.rules.values['players']} players cannot fill {self.teams} equal teams of two or more"
            fix = f"set `players: {2 * self.teams}`, or change `teams`"
            yield Problem(message, self.places["teams"], fix, (game.rules.settings["players"].place,))

    def find_warnings(self, game: Game) -> Iterator[Problem]:
        rules = game.rules
        uneven = [count for count in rules["players"] if count not in player_counts(rules)]
        if uneven and rules.is_changed("players"):
            message = f"{listed(uneven)} players cannot fill {self.teams} equal teams, and so cannot play"
            fix = f"set `players: {fewest_players(rules)}`"
            yield warning(message, rules.settings["players"].place, fix, (self.places["teams"],))

    def settle(self, game: Game, state: State, outcome: Outcome) -> Outcome:
        if not self.teams:
            return outcome
        sides = [side_of(game, state, seat) for seat in range(len(state.racks))]
        scores = tuple(sum(outcome.scores[seat] for seat in side) for side in sides)
        best = game.score_role.leaders(state, scores) if game.score_role.is_won_on_score else outcome.winners
        winners = tuple(seat for seat, side in enumerate(sides) if not set(side).isdisjoint(best))
        return Outcome(scores, winners, outcome.zero_sum)

    def metric_meanings(self, game: Game) -> Mapping[str, str]:
        teams = range(1, (self.teams or 0) + 1)
        wins = {f"wins_team_{team}": Share(f"share of deals won by seat {team} and its partners") for team in teams}
        return wins | {f"score_team_{team}": "the score that they share" for team in teams}

    def measure(self, game: Game, state: State) -> Mapping[str, float]:
        outcome = game.outcome(state)
        shares = outcome.shares_among(state.seats)
        found: dict[str, float] = {}
        for team in range(self.teams or 0):
            found[f"wins_team_{team + 1}"] = sum(shares[seat] for seat in side_of(game, state, team))
            found[f"score_team_{team + 1}"] = outcome.scores[team]
        return found

    def sentences(self, game: Game) -> Iterator[Sentence]:
        if self.teams:
            seating = (
                f"Play in {self.teams} teams, which sit alternately, so that seats 1 and {self.teams + 1} are partners."
            )
            yield self.say(
                f"{seating} Partners win together. Add up their scores, and give each partner that sum.", "teams"
            )
