"""Typesets a formula's tree as LaTeX for KaTeX."""

import re
from collections.abc import Sequence

from sa_engine.formulas.spelling import Binding, binding, digits
from sa_engine.formulas.tree import Node, literal
from sa_engine.formulas.vocabulary import GREEK

_CONSTANTS = {"pi": r"\pi", "e": "e", "nan": r"\text{undefined}", "inf": r"\infty"}
_RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "<": "<", ">": ">"}
_RELATIONS |= {"and": r"\text{ and }", "or": r"\text{ or }"}
_ENCLOSURES = {
    "abs": (r"\left|", r"\right|"),
    "norm": (r"\left\|", r"\right\|"),
    "floor": (r"\left\lfloor ", r"\right\rfloor"),
    "ceil": (r"\left\lceil ", r"\right\rceil"),
    "sqrt": (r"\sqrt{", "}"),
    "cbrt": (r"\sqrt[3]{", "}"),
}
_COMMANDS = {name: f"\\{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
_COMMANDS |= {name: f"\\{name}" for name in ("exp", "ln", "min", "max")}
_COMMANDS |= {"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan", "gamma": r"\Gamma"}
_COMMANDS |= {"lgamma": r"\ln\Gamma"}


def typeset(tree: Node, names: Sequence[str], point_is_vector: bool) -> str:
    return _Typesetter(names, point_is_vector).latex(tree)


def _bracketed(latex: str) -> str:
    return rf"\left({latex}\right)"


def typeset_name(name: str) -> str:
    stem = name.rstrip("0123456789")
    subscript = f"_{{{name[len(stem) :]}}}" if stem != name else ""
    if stem in GREEK.values():
        return f"\\{stem}{subscript}"
    escaped = stem.replace("_", r"\_")
    return (stem if len(stem) == 1 else rf"\mathit{{{escaped}}}") + subscript


def _is_sum_sign(node: Node) -> bool:
    if node.kind == "loop":
        return bool(node.value[0] != "list")
    return node.kind == "reduce" and node.value in ("sum", "prod", "mean") and _is_plain(node)


def _is_plain(reduction: Node) -> bool:
    """True if a sum's only vector is x itself, so that it can be shown with x_i."""
    others = ("list", "range", "loop", "reduce", "element", "counter")
    vector = reduction.children[0]
    return vector.contains("point") and not vector.contains(*others)


class _Typesetter:
    def __init__(self, names: Sequence[str], point_is_vector: bool) -> None:
        self.names = names
        self.stem = self.point = typeset_name(names[0])
        if point_is_vector:
            self.point = rf"\{'mathbf' if len(self.stem) == 1 else 'boldsymbol'}{{{self.stem}}}"
        self.letters: list[str] = []

    def part(self, node: Node, at_least: Binding, is_last: bool = True) -> str:
        latex = self.latex(node)
        strength = Binding.POWER if node.kind == "divide" else binding(node)
        if node.kind == "compare" or node.kind == "logic":
            return rf"\left[{latex}\right]" if strength < at_least else latex
        if node.kind == "number" and "times" in latex:
            strength = Binding.PRODUCT
        if _is_sum_sign(node):  # it would seem to reach over whatever follows
            strength = Binding.PRODUCT if is_last else Binding.SUM
        return latex if strength >= at_least else _bracketed(latex)

    def latex(self, node: Node) -> str:
        parts = node.children
        match node.kind:
            case "number":
                mantissa, _, exponent = digits(node.value).partition("e")
                return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
            case "constant":
                return _CONSTANTS[node.value]
            case "counter":
                return str(node.value)
            case "dimension":
                return "n"
            case "point":
                return self.point
            case "axis":
                return typeset_name(self.names[node.value])
            case "add":
                later = zip(node.value[1:], parts[1:], strict=True)
                rest = "".join(f" {sign} {self.unsigned(term)}" for sign, term in later)
                return self.part(parts[0], Binding.SUM) + rest
            case "multiply":
                return self.product(parts)
            case "divide":
                return rf"\frac{{{self.latex(parts[0])}}}{{{self.latex(parts[1])}}}"
            case "negate":
                return f"-{self.unsigned(parts[0])}"
            case "power":
                return self.power(*parts)
            case "compare" | "logic":
                left, right = (self.part(side, Binding(binding(node) + 1)) for side in parts)
                return f"{left} {_RELATIONS[node.value]} {right}"
            case "where":
                return self.cases(node)
            case "list":
                return _bracketed(", ".join(map(self.latex, parts)))
            case "range":
                return self.range(node)
            case "element":
                is_point = parts[0].kind == "point"
                owner = self.stem if is_point else _bracketed(self.latex(parts[0]))
                return f"{owner}_{{{self.latex(parts[1])}}}"
            case "loop":
                return self.loop(node)
        return self.sum_over_point(node) if _is_sum_sign(node) else self.call(node)

    def unsigned(self, node: Node) -> str:
        latex = self.part(node, Binding.PRODUCT)
        return _bracketed(latex) if latex.startswith("-") else latex

    def product(self, factors: Sequence[Node]) -> str:
        latex = ""
        for index, factor in enumerate(factors):
            is_last = index == len(factors) - 1
            if index == 0 and factor.kind == "negate" and not _is_sum_sign(factor.children[0]):
                latex = self.latex(factor)
                continue
            is_loose = factor.kind == "multiply" and any(map(_is_sum_sign, factor.children))
            text = self.part(factor, Binding.POWER if is_loose else Binding.PRODUCT, is_last)
            text = _bracketed(text) if index and text.startswith("-") else text
            needs_dot = re.match(r"\d|\\frac", text)
            latex += (r" \cdot " if needs_dot else " ") + text if index else text
        return latex

    def power(self, base: Node, exponent: Node) -> str:
        above = self.latex(exponent)
        if base.kind == "call" and base.value in ("sin", "cos", "tan") and above.isdigit():
            return f"{_COMMANDS[base.value]}^{{{above}}}{_bracketed(self.latex(base.children[0]))}"
        below = self.part(base, Binding.ATOM)
        is_function = base.kind == "call" and base.value not in _ENCLOSURES
        return f"{_bracketed(below) if is_function or base.kind == 'where' else below}^{{{above}}}"

    def cases(self, node: Node) -> str:
        rows = []
        while node.kind == "where":
            condition, value, node = node.children
            rows.append(rf"{self.latex(value)} & \text{{if }} {self.latex(condition)}")
        rows.append(rf"{self.latex(node)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"

    def range(self, node: Node) -> str:
        first, last, step = map(self.latex, node.children)
        steps = "" if step == "1" else rf"\text{{ by }} {step}"
        return _bracketed(rf"{first}, \dots, {last}{steps}")

    def loop(self, node: Node) -> str:
        (operation, letter), (counted, body) = node.value, node.children
        if counted.kind == "range" and literal(counted.children[2]) == 1:
            first, last = map(self.latex, counted.children[:2])
            limits = f"_{{{letter}={first}}}^{{{last}}}"
        else:
            limits = rf"_{{{letter} \in {self.latex(counted)}}}"
        self.letters.append(letter)
        term = self.latex(body) if operation == "list" else self.term(operation, body)
        self.letters.pop()
        if operation == "list":
            return f"{{{_bracketed(term)}{limits}}}"
        return f"\\{operation}{limits} {term}"

    def term(self, operation: str, body: Node) -> str:
        if operation == "prod" and body.kind == "multiply":
            return _bracketed(self.latex(body))
        return self.unsigned(body)

    def sum_over_point(self, node: Node) -> str:
        letter = next(letter for letter in "ijklmpqrs" if letter not in (*self.letters, self.stem))
        whole, self.point = self.point, f"{self.stem}_{{{letter}}}"
        term = self.term(node.value, node.children[0])
        self.point = whole
        sign = {"sum": r"\sum", "prod": r"\prod", "mean": r"\frac{1}{n} \sum"}[node.value]
        return f"{sign}_{{{letter}=1}}^{{n}} {term}"

    def call(self, node: Node) -> str:
        name, arguments = node.value, [self.latex(child) for child in node.children]
        if name in _ENCLOSURES:
            opening, closing = _ENCLOSURES[name]
            if name == node.children[0].value == "abs":  # or it would look like a norm
                arguments[0] = _bracketed(arguments[0])
            return f"{opening}{arguments[0]}{closing}"
        if name == "choose":
            return rf"\binom{{{arguments[0]}}}{{{arguments[1]}}}"
        if name == "log":
            return rf"\log_{{{arguments[1]}}}{_bracketed(arguments[0])}"
        command = _COMMANDS.get(name, rf"\operatorname{{{name}}}")
        return command + _bracketed(", ".join(arguments))
