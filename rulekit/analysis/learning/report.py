"""The report of `learn`, and the sentences about a style that `review` uses too."""

from rulekit.analysis.learning.challenge import Challenge
from rulekit.analysis.learning.imitation import Likeness
from rulekit.analysis.learning.results import Learning, Searched
from rulekit.analysis.reports.figures import out_of, with_interval
from rulekit.base.english import counted, listed, plural
from rulekit.documents.tree import Document, Paragraph

_SAME_SCORE = 1e-6


def learning_report(name: str, result: Learning) -> Document:
    if result.challenge and result.searched:
        figures = result.challenge
        lead = f"{name}: {result.players} players, against {figures.against}, seed {result.seed}"
        texts = [
            f"The best way to play that was found is this: {result.words}.",
            f"{wins_sentence(figures)} {score_sentence(figures)}{_verdict(figures)}",
            f"{searched_sentence(result.searched, figures.unit)} A better way to play may exist.",
        ]
    else:
        assert result.likeness
        lead = f"{name}: a style that plays like a seat"
        reach = result.style.reach
        sees = "sees every play" if reach is None else f"sees up to {counted(reach, 'simple move')} in a turn"
        texts = [f"This player {sees}, and plays like this: {result.words}.", _likeness_sentence(result.likeness)]
    return Document(f"A style for {name}", [Paragraph(text) for text in (*texts, *result.cautions)], lead)


def _verdict(figures: Challenge) -> str:
    if figures.is_ahead:
        return ""
    if figures.may_be_wide:
        return f" There were not enough {plural(figures.unit)} to tell whether it wins more than a fair share."
    return " It was not found to win more than a fair share."


def _likeness_sentence(likeness: Likeness) -> str:
    return (
        f"The style makes the same choice in {likeness.same:,} of the {counted(likeness.decisions, 'decision')} "
        f"to which it was fitted. A greedy bot makes the same choice in {likeness.same_as_greedy:,}."
    )


def shares_text(figures: Challenge) -> str:
    return listed((out_of(wins, unit) for unit, wins in figures.shares.items()), "and")


def wins_sentence(figures: Challenge) -> str:
    return f"Against {figures.against} players it wins {shares_text(figures)}. A fair share is {figures.fair:.0%}."


def score_sentence(figures: Challenge) -> str:
    """Return a sentence on the player's score. In a game that is not zero-sum, it gives the others' score too."""
    own = f"It scores {with_interval(figures.score, signed=True)} points a deal"
    others = round(1 / figures.fair) - 1
    if abs(figures.score.mean + others * figures.others_score.mean) < _SAME_SCORE:
        return f"{own}."
    return f"{own}, and each other player scores {with_interval(figures.others_score, signed=True)}."


def searched_sentence(searched: Searched, unit: str) -> str:
    return (
        f"The search built {counted(searched.styles, 'style')} from {counted(searched.habits, 'possible habit')}, "
        f"and tried them in {counted(searched.played, unit)}."
    )
