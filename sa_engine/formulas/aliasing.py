"""NumPy's `y += 1` changes an array in place, and with it every other name for that array.

The reader gives the new value to `y` alone, so it must refuse any later use of those other names.
"""

from sa_engine.formulas.limits import refusal
from sa_engine.formulas.scope import Scope
from sa_engine.formulas.tree import Node, vector_sources


def update_in_place(name: str, position: int, scope: Scope) -> None:
    """Take their values from the names that share an array with `name`, which is to be updated."""
    values = scope.values if scope.has_head else {"x": Node("point")} | scope.values
    if name not in values or scope.language.name not in ("python", "plain"):
        return
    arrays = _arrays_in(values[name])
    others = [other for other in values if other != name and arrays & _arrays_in(values[other])]
    is_callers = any(arrays & _arrays_in(value) for value in scope.callers_values)
    if not (others or is_callers):
        return
    if not scope.context.is_vector(values[name]):
        scope.context.assumed_one_number = True
        return
    advice = f"NumPy updates {name} in place. Give {name} an array of its own, with .copy()."
    if is_callers or scope.letters:  # the caller, or the loop's next pass, may yet use it
        raise refusal("The update changes an array that has another name", position, advice)
    reason = f"It shares an array with {name}, and changes with it. {advice}"
    scope.values.update(dict.fromkeys(others, Node("unset", reason)))


def _arrays_in(value: Node) -> set[object]:
    """A key for each array whose memory the value may use."""
    if not vector_sources(value):
        return set()
    if value.copy_key:
        return {value.copy_key}
    if value.kind == "element" and value.children[1].kind == "range":  # a slice is a view
        return _arrays_in(value.children[0])
    if value.kind == "where" and not vector_sources(value.children[0]):  # x if a > 0 else y
        return _arrays_in(value.children[1]) | _arrays_in(value.children[2])
    return {"point" if value.kind == "point" else id(value)}
