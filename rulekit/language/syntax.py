"""The syntax tree: what a file says, before any name is looked up."""

from attrs import field, frozen

from rulekit.base.errors import Place

_BINDING = {"or": 1, "and": 2, "not": 3, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "negate": 7}
_COMPARISON, _ATOM = 4, 8
SELECTION = ""  # the word of a loop that has no function, as in `(m for m in melds where m.run)`
QUOTED = r'"(?:[^"\\]|\\.)*"'  # the pattern of a text in quotation marks


@frozen
class Node:
    """A value or an expression. Nodes are compared without regard to their places.

    `kind` is number, name, text, label, range, names, fields, field, unary, binary, choice, call or loop; or a rule of
    a mechanic's grammar, whose first word is then its `word`.
    """

    kind: str
    word: str
    place: Place = field(eq=False)
    parts: tuple["Node", ...] = ()

    def __str__(self) -> str:
        match self.kind, self.parts:
            case "text", _:
                return quoted(self.word)
            case "range", (low, high):
                return f"{low}..{high}"
            case "names", (*words, last) if last.kind == "number":
                return " ".join(map(str, [*words, last]))
            case "names", parts:
                return ", ".join(map(str, parts))
            case "fields", parts:
                return "{ " + "; ".join(map(str, parts)) + " }"
            case "field", (value,):
                return f"{self.word}: {value}"
            case "unary", (operand,):
                return ("not " if self.word == "not" else "-") + operand.within(self.binding)
            case "binary", (left, right):
                # Comparisons do not chain, so one on the left needs its brackets.
                on_left = self.binding + 1 if self.binding == _COMPARISON else self.binding
                return f"{left.within(on_left)} {self.word} {right.within(self.binding + 1)}"
            case "choice", (condition, yes, no):
                return f"if {condition} then {yes} else {no}"
            case "call", parts:
                return f"{self.word}({', '.join(map(str, parts))})"
            case "loop", (body, name, over, *condition):
                where = f" where {condition[0]}" if condition else ""
                return f"{self.word}({body} for {name} in {over}{where})"
        return self.word

    @property
    def binding(self) -> int:
        """Return how tightly the node's operator binds. A higher number binds more tightly."""
        if self.kind in ("unary", "binary"):
            return _BINDING.get(self.word, _COMPARISON)
        return 0 if self.kind == "choice" else _ATOM

    def names(self) -> list[str]:
        """Return the names in this node and in all the nodes below it."""
        nodes = [self]
        for node in nodes:  # the list grows, because a tree may be too deep for recursion
            nodes += node.parts
        return [node.word for node in nodes if node.kind == "name"]

    def within(self, binding: int) -> str:
        """Return the node as text, with brackets if it binds less tightly than `binding`."""
        return f"({self})" if self.binding < binding else str(self)


@frozen
class Statement:
    """One statement. `kind` is the grammar's rule. `name` is what it sets, uses or defines, or else its label."""

    kind: str
    name: str
    parts: tuple[Node, ...]
    place: Place
    text: str
    ours: bool = False

    def names(self) -> list[str]:
        """Return the names that the statement's expressions use."""
        return [name for part in self.parts for name in part.names()]

    @property
    def words(self) -> str:
        """Return the author's words with which the statement ends, if it has any."""
        return self.parts[-1].word if self.parts and self.parts[-1].kind == "text" else ""

    def mentions(self, name: str) -> bool:
        """Return whether the statement holds a name, perhaps with a scope or a loop's item before it."""
        return any(name in (word, word.partition(".")[2]) for word in self.names())


@frozen
class Example:
    title: str
    fields: tuple[tuple[str, str, Place], ...]
    place: Place

    @property
    def content(self) -> dict[str, str]:
        """Return the text of each field. Unlike the places, this stays the same when other lines of the file change."""
        return {key: text for key, text, _ in self.fields}


@frozen
class File:
    statements: tuple[Statement, ...]
    examples: tuple[Example, ...]

    def all(self, kind: str) -> list[Statement]:
        return [statement for statement in self.statements if statement.kind == kind]


def canonical(name: str) -> str:
    """Return a name in its standard spelling, which is in lower case and has hyphens for underscores."""
    return name.lower().replace("_", "-")


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
