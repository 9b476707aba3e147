"""A test of whether the condition of a `forbid` could leave a player with no legal action."""

from functools import cache

from rulekit.language.expressions import Vocabulary
from rulekit.language.syntax import Node
from rulekit.language.values import TRUTHS

# If one of these is true there is another action: a play, or a draw from the pool.
_WAYS_OUT = ("can-play", "face-up")


def leaves_another_action(condition: Node, vocabulary: Vocabulary) -> bool:
    """Return whether a condition is sure to be false for a player who has no other action."""

    @cache  # a definition may be used many times over
    def may_be(node: Node, wanted: bool) -> bool:
        if defined := vocabulary.definition(node):
            return may_be(defined, wanted)
        match node.kind, node.word, node.parts:
            case "name", name, _ if name.rpartition(".")[2] in _WAYS_OUT:
                return not wanted
            case "unary", "not", (operand,):
                return may_be(operand, not wanted)
            case "binary", "and" | "or" as sign, parts:
                needs_both = (sign == "and") == wanted
                answers = [may_be(part, wanted) for part in parts]
                return all(answers) if needs_both else any(answers)
            case "choice", _, (test, yes, no):
                return (may_be(test, True) and may_be(yes, wanted)) or (may_be(test, False) and may_be(no, wanted))
            case "name", name, _ if name in TRUTHS:
                return TRUTHS[name] == wanted
        return True

    return not may_be(condition, True)
