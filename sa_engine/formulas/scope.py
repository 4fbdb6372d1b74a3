"""What the names in a formula stand for, at one place in it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from sa_engine.formulas.languages import PLAIN, Language
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.parser import parse
from sa_engine.formulas.scanner import Token, scan
from sa_engine.formulas.tree import Node, vector_sources
from sa_engine.formulas.words import Names, classify

_COUNTER_LETTERS = "ijklmpqr"
_MAX_WORK = 40_000

# A function that the text defines: (arguments, named arguments, position, caller) -> value
Function = Callable[[list[Node], dict[str, Node], int, "Scope"], Node]


class CountsFromZero(Exception):
    """Index 0 has appeared, so the formula must be read again with indices from 0."""


@dataclass
class Context:
    """What holds for the whole formula, and what is learned while reading it."""

    # Gives a parsed node its meaning. The rules for calls, sums and indices recurse through it.
    resolve: Callable[[Node, "Scope"], Node]
    first_index: int
    point_is_vector: bool = False
    assumed_one_number: bool = False  # an update took x for one, before that could be known
    has_computed_index: bool = False  # or any index that does more than label a coordinate
    axis_names: tuple[str, ...] = ()  # from a head or the caller
    coordinate_names: dict[int, str] = field(default_factory=dict)  # from mu = p[0]
    least_dim: int = 1
    fixes_n_at: int | None = None  # where the text sets n to a number
    needs_numbers: list[Node] = field(default_factory=list)  # arguments that must not be vectors
    work: int = 0

    def is_vector(self, node: Node) -> bool:
        return bool(vector_sources(node) - (set() if self.point_is_vector else {"point"}))

    def spend(self, amount: int, position: int) -> None:
        """Definitions can call each other many times over, so their cost is counted."""
        self.work += amount
        if self.work > _MAX_WORK:
            raise refusal("The formula grows too large", position, "Use fewer definitions.")


@dataclass
class Scope:
    context: Context
    language: Language
    values: dict[str, Node] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)  # under "g()", or "w_" for w_i
    letters: tuple[str, ...] = ()  # of the loops that enclose this place
    has_head: bool = False  # if so, x, y and z are not variables unless it names them
    callers_values: tuple[Node, ...] = ()  # inside a function, what its callers have names for

    def parse(self, tokens: list[Token], position: int) -> Node:
        self.context.spend(len(tokens) + len(self.values), position)
        terminals = classify(tokens, self.names())
        if not terminals:
            raise refusal("A value is missing in the statement", position)
        return parse(terminals)

    def resolve(self, node: Node) -> Node:
        return self.context.resolve(node, self)

    def resolve_tokens(self, tokens: list[Token], position: int) -> Node:
        return self.resolve(self.parse(tokens, position))

    def read(self, text: str, position: int) -> Node:
        """The meaning of plain `text`, as if it all stood at `position`."""
        tokens = [token._replace(position=position) for token in scan(text, PLAIN)]
        return self.resolve_tokens(tokens, position)

    def child(self) -> "Scope":
        return replace(self, values=dict(self.values), functions=dict(self.functions))

    def with_counter(self, name: str, position: int) -> tuple["Scope", Node]:
        """An inner scope where `name` is a counter, whose letter no enclosing loop or axis has."""
        taken = (*self.letters, *self.context.axis_names)
        free = [letter for letter in _COUNTER_LETTERS if letter not in taken]
        if not free:
            raise refusal("Too many sums are nested", position)
        letter = name if name in free else free[0]
        inner = replace(self.child(), letters=(*self.letters, letter))
        inner.values[name] = Node("counter", letter, (), position)
        return inner, inner.values[name]

    def names(self) -> Names:
        vectors = {name for name, value in self.values.items() if vector_sources(value)}
        if "x" not in self.values:
            vectors.add("x")
        counters = {
            name
            for name, value in self.values.items()
            if value.kind in ("counter", "dimension")
            or (value.kind == "add" and value.children[0].kind in ("counter", "dimension"))
        }
        subscripted = {name[:-1] for name in self.functions if name.endswith("_")}
        values, variables = set(self.values) | subscripted, self.context.axis_names
        return Names(
            self.language, values, vectors | subscripted, counters, set(self.functions), variables
        )

    def use_as_vector(self, node: Node) -> Node:
        """Note that a node is summed or indexed, which makes the x in it a vector."""
        sources = vector_sources(node)
        if not sources and node.contains("axis"):
            advice = "Use x, y, z or x1, x2, ..., not both."
            if names := self.context.axis_names:
                advice = (
                    f"Each of {', '.join(names)} is one number. To make one of them a vector,"
                    " take the others out of the head or give them values there."
                )
            raise refusal("A single number is used as a vector", node.position, advice)
        self.context.point_is_vector |= "point" in sources
        return node
