"""Spells a formula's tree as plain text that reads back to the same expression."""

from collections.abc import Sequence
from enum import IntEnum

from sa_engine.formulas.tree import Node


class Binding(IntEnum):
    """How tightly a node holds together. A looser one needs brackets inside a tighter one."""

    LOGIC = 0
    COMPARISON = 1
    SUM = 2
    PRODUCT = 3
    POWER = 4
    ATOM = 5


_BINDINGS = {
    "logic": Binding.LOGIC,
    "range": Binding.LOGIC,
    "compare": Binding.COMPARISON,
    "add": Binding.SUM,
    "negate": Binding.SUM,
    "multiply": Binding.PRODUCT,
    "divide": Binding.PRODUCT,
    "power": Binding.POWER,
}


def binding(node: Node) -> Binding:
    return _BINDINGS.get(node.kind, Binding.ATOM)


def digits(value: float) -> str:
    return repr(value).removesuffix(".0")


def spell(node: Node, names: Sequence[str]) -> str:
    """`names` holds the name of each axis; the first is also that of the whole point."""

    def part(child: Node, at_least: Binding = Binding.LOGIC) -> str:
        text = spell(child, names)
        return text if binding(child) >= at_least else f"({text})"

    def leading(child: Node, at_least: Binding) -> str:
        return part(child, Binding.SUM if child.kind == "negate" else at_least)

    parts = node.children
    match node.kind:
        case "number":
            return digits(node.value)
        case "constant" | "counter":
            return str(node.value)
        case "dimension":
            return "n"
        case "point" | "axis":
            return names[node.value or 0]
        case "add":
            later = zip(node.value[1:], parts[1:], strict=True)
            rest = "".join(f" {sign} {part(term, Binding.PRODUCT)}" for sign, term in later)
            return leading(parts[0], Binding.PRODUCT) + rest
        case "multiply":
            later_factors = (part(factor, Binding.POWER) for factor in parts[1:])
            first_binding = Binding.POWER if parts[0].kind == "multiply" else Binding.PRODUCT
            return "*".join([leading(parts[0], first_binding), *later_factors])
        case "divide":
            top = leading(parts[0], Binding.PRODUCT)
            top = f"({top})" if top.endswith("^1") else top  # x^1/2 is refused as unclear
            return f"{top}/{part(parts[1], Binding.POWER)}"
        case "negate":
            return f"-{part(parts[0], Binding.POWER)}"
        case "power":
            return f"{part(parts[0], Binding.ATOM)}^{part(parts[1], Binding.ATOM)}"
        case "compare" | "logic":
            tighter = Binding(binding(node) + 1)
            return f"{part(parts[0], tighter)} {node.value} {part(parts[1], tighter)}"
        case "list":
            return f"[{', '.join(map(part, parts))}]"
        case "range":
            first, last, step = (part(limit, Binding.ATOM) for limit in parts)
            return f"{first}:{last}" if step == "1" else f"{first}:{step}:{last}"
        case "element":
            owner, index = part(parts[0]), part(parts[1])
            if parts[0].kind != "point":
                return f"({owner})_({index})"
            if index.isdigit():
                return owner + index
            return f"{owner}_{index}" if len(index) == 1 else f"{owner}_({index})"
        case "loop":
            operation, letter = node.value
            generator = f"{part(parts[1])} for {letter} in {part(parts[0])}"
            return f"[{generator}]" if operation == "list" else f"{operation}({generator})"
    if node.value == "log":
        return f"log_({part(parts[1])})({part(parts[0])})"
    name = "size" if node.value == "length" else node.value or node.kind
    return f"{name}({', '.join(map(part, parts))})"
