"""What the names in a formula stand for, at one place in it."""

from dataclasses import dataclass, field, replace

from sa_engine.formulas.limits import refusal
from sa_engine.formulas.statements import Statement
from sa_engine.formulas.tree import Node, vector_sources
from sa_engine.formulas.words import Names

_COUNTER_LETTERS = "ijklmpqr"
_MAX_WORK = 40_000


class CountsFromZero(Exception):
    """Index 0 has appeared, so the formula must be read again with indices from 0."""


@dataclass
class Context:
    """What holds for the whole formula, and what is learned while reading it."""

    language: str
    first_index: int
    point_is_vector: bool = False
    has_computed_index: bool = False
    axis_names: tuple[str, ...] = ()  # from a head
    least_dim: int = 1
    fixes_n_at: int | None = None  # where the text sets n to a number
    work: int = 0

    def spend(self, amount: int, position: int) -> None:
        """Definitions can call each other many times over, so their cost is counted."""
        self.work += amount
        if self.work > _MAX_WORK:
            raise refusal("The formula grows too large", position, "Use fewer definitions.")


@dataclass
class Scope:
    context: Context
    values: dict[str, Node] = field(default_factory=dict)
    functions: dict[str, Statement] = field(default_factory=dict)
    letters: tuple[str, ...] = ()  # of the loops that enclose this place
    has_head: bool = False  # if so, x, y and z are not variables unless it names them

    def child(self) -> "Scope":
        return replace(self, values=dict(self.values), functions=dict(self.functions))

    def with_counter(self, wanted: str, position: int) -> tuple["Scope", Node]:
        """An inner scope and a counter whose letter no enclosing loop or axis has."""
        taken = (*self.letters, *self.context.axis_names)
        free = [letter for letter in _COUNTER_LETTERS if letter not in taken]
        if not free:
            raise refusal("Too many sums are nested", position)
        letter = wanted if wanted in free else free[0]
        inner = replace(self.child(), letters=(*self.letters, letter))
        return inner, Node("counter", letter, (), position)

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
        stems = {name.rstrip("0123456789") for name in self.values}  # a, as in a_{1}
        vectors |= subscripted
        functions = {name for name in self.functions if not name.endswith("_")}
        return Names(set(self.values) | subscripted, vectors, counters, functions, stems)

    def use_as_vector(self, node: Node) -> Node:
        """Note that a node is summed or indexed, which makes the x in it a vector."""
        self.context.point_is_vector |= "point" in vector_sources(node)
        return node
