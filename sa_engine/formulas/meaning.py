"""Turns a parsed expression into the language-free tree described in `tree`."""

from dataclasses import replace

from sa_engine.formulas import functions, indexing, loops, products
from sa_engine.formulas import vocabulary as known
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.parser import COMMA_ADVICE, splits_a_number
from sa_engine.formulas.scope import Scope
from sa_engine.formulas.tree import Node, call, choice, combine, length_of, number
from sa_engine.formulas.words import unknown_name


def resolve(node: Node, scope: Scope) -> Node:
    scope.context.spend(1, node.position)
    parts = node.children
    match node.kind:
        case "number":
            return node
        case "name":
            return _name(node, scope)
        case "group":
            return _group(node, scope)
        case "sum":
            return products.resolve_sum(node, scope)
        case "term":
            return products.resolve_term(node, scope)
        case "power":
            return _power(node, scope)
        case "signed":
            return combine("negate", resolve(parts[0], scope))
        case "fraction":
            return combine("divide", resolve(parts[0], scope), resolve(parts[1], scope))
        case "binomial":
            return call("choose", resolve(parts[0], scope), resolve(parts[1], scope))
        case "root":
            return functions.root(resolve(parts[1], scope), resolve(parts[0], scope))
        case "factorial":
            if parts[0].kind == "factorial":
                raise refusal("Double factorials are not read", node.position)
            return functions.factorial(resolve(parts[0], scope))
        case "bars":
            inside = resolve(parts[0], scope)
            if node.value == "‖":
                return functions.norm(inside, number(2), scope)
            return call({"|": "abs", "⌊": "floor", "⌈": "ceil"}[node.value], inside)
        case "call":
            return functions.resolve_call(parts[0], parts[1], scope)
        case "method":
            if node.value == "shape":
                raise refusal("Write len(x) for the shape", node.position)
            name, arguments = known.FUNCTIONS[node.value], combine("group", *parts, value="(")
            return functions.call_by_name(name, arguments, node.position, scope)
        case "subscript" | "index":
            if parts[0].kind == "method" and parts[0].value == "shape":
                return length_of(scope.use_as_vector(resolve(parts[0].children[0], scope)))
            return indexing.resolve_index(node, scope)
        case "colons":
            return indexing.resolve_range(node, scope)
        case "generator":
            return loops.resolve_generator(node, "list", scope)
        case "function":
            raise refusal(f"{node.value} needs an argument", node.position, "Write it in brackets.")
        case "keyword":
            advice = "To compare, write ==. Arguments are given in order, without names."
            raise refusal(f"Cannot read {node.value} = ...", node.position, advice)
        case "big":
            raise refusal("A sum sign cannot stand here", node.position, "Put brackets around it.")
    return _condition(node, scope)


def _condition(node: Node, scope: Scope) -> Node:
    parts = [resolve(child, scope) for child in node.children]
    match node.kind:
        case "value_first":
            return choice(parts[1], parts[0], parts[2])
        case "condition_first":
            return choice(*parts)
        case "either" | "both":
            are_conditions = all(part.kind in ("compare", "logic") for part in parts)
            if scope.language in (("python", True), ("javascript", True)) and not are_conditions:
                advice = "On numbers they do not give 1 or 0. Compare each side, as in a != 0."
                raise refusal("And and or can only join comparisons", node.position, advice)
            return combine("logic", *parts, value="or" if node.kind == "either" else "and")
        case "negation_of":
            return combine("compare", parts[0], number(0), value="==")
        case "comparison":  # a < x < b means both
            if parts[2:] and node.children[0].kind == "sum" and parts[0].contains("point", "axis"):
                advice = "Put a comma before a range, as in x^2, -5 <= x <= 5."
                raise refusal("Cannot tell where the formula ends", parts[1].position, advice)
            if parts[2:] and scope.language in (("matlab", True), ("javascript", True)):
                advice = "The code would compare 1 or 0 with the last part. Join them with &&."
                raise refusal("Comparisons are chained", node.position, advice)
            chain = combine("compare", parts[0], parts[1], value=node.value[0])
            for index, operator in enumerate(node.value[1:], start=1):
                link = combine("compare", parts[index], parts[index + 1], value=operator)
                chain = combine("logic", chain, link, value="and")
            return chain
    raise refusal("Something is missing", node.position)


def _name(node: Node, scope: Scope) -> Node:
    name, position = node.value, node.position
    if name in scope.values:
        value = scope.values[name]
        if value.kind == "unset":
            raise refusal(f"{name} has no value", position, value.value)
        return value if value.children else replace(value, position=position)
    name = name.rpartition(".")[2].lower()
    if name in known.CONSTANTS:
        return Node("constant", known.CONSTANTS[name], (), position)
    if name in known.DIMENSION_NAMES:
        return Node("dimension", position=position)
    if name == "x" and not scope.has_head:
        return Node("point", position=position)
    if name in known.AXES and not scope.has_head:
        return Node("axis", known.AXES.index(name), (), position)
    if name in known.AXES:
        variables = ", ".join(scope.context.axis_names[:9])
        advice = (
            f"The function's head has only {variables}." if variables else "Add it to the head."
        )
        raise refusal(f"{node.value} is not one of the variables; it is used", position, advice)
    if name in known.COUNTERS and not scope.language.is_code:
        advice = f"Only a sum gives it one, as in sum_{{{name}=1}}^{{n}} (...): check the brackets."
        raise refusal(f"{name} has no value", position, advice)
    raise unknown_name(node.value, position, scope.names())


def _group(node: Node, scope: Scope) -> Node:
    items = [resolve(child, scope) for child in node.children]
    if not items:
        raise refusal("The brackets are empty", node.position)
    is_pythons = scope.language == ("python", True)
    if len(items) == 1:
        is_comprehension = node.children[0].kind == "generator"
        return replace(items[0], is_python_list=is_pythons) if is_comprehension else items[0]
    if node.value == "(" and splits_a_number(node.children) and not scope.language.is_code:
        raise refusal("A comma splits the number", node.children[0].position, COMMA_ADVICE)
    return Node("list", None, tuple(items), node.position, is_python_list=is_pythons)


def _power(node: Node, scope: Scope) -> Node:
    base, exponent = node.children
    if exponent.kind == "power" and scope.language.name == "matlab":
        advice = "MATLAB reads a^b^c as (a^b)^c, and mathematics as a^(b^c). Add brackets."
        raise refusal("Cannot tell which power comes first", exponent.position, advice)
    if base.kind == "call" and base.children[0].value not in ("sqrt", "cbrt"):
        argument = base.children[1]
        if argument.value == "{" and [part.kind for part in argument.children] == ["name"]:
            name = base.children[0].value
            advice = f"Write {name}(x^2) or {name}(x)^2."
            raise refusal("Cannot tell what is raised to the power", base.position, advice)
    return combine("power", resolve(base, scope), resolve(exponent, scope))
