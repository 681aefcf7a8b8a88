"""Rewriting a template's tree so that it reports to a `TemplateRun` while Jinja runs it.

Every piece of output goes through the run, which gives it its origin. Every expression is handed over
unevaluated, so that one which fails is unknown and the rest of the template goes on. A condition of unknown
truth runs all its arms.
"""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from typing import Any, cast

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.visitor import NodeTransformer

from condorlint.config.templating.jinja.parsing import ParsedTemplate

PRINTED = "<printed>"  # a filter that no template can name
TargetShape = tuple[Any, ...]  # of the names that a value is unpacked into; empty for one name


class HookCodeGenerator(CodeGenerator):
    """Compiles two nodes that the parser never makes: a call of the run, and a deferred expression."""

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if not isinstance(node.node, nodes.EnvironmentAttribute):
            super().visit_Call(node, frame, forward_caller=forward_caller)
            return
        self.write(f"environment.run.{node.node.name}(")
        for argument in node.args:
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")

    def visit_MarkSafe(self, node: nodes.MarkSafe, frame: Frame) -> None:
        self.write("(lambda: ")
        self.visit(node.expr, frame)
        self.write(")")


def _hook(name: str, *arguments: object) -> nodes.Call:
    given = [each if isinstance(each, nodes.Expr) else nodes.Const(each) for each in arguments]
    return nodes.Call(nodes.EnvironmentAttribute(name), given, [], None, None)


def _output(name: str, *arguments: object) -> nodes.Output:
    return nodes.Output([_hook(name, *arguments)])


def _when(test: nodes.Expr, body: Iterable[nodes.Node]) -> nodes.If:
    return nodes.If(test, list(body), [], [])


def _shape(target: nodes.Node) -> TargetShape:
    return tuple(map(_shape, target.items)) if isinstance(target, nodes.Tuple) else ()


def _assigned(body: Iterable[nodes.Node]) -> set[str]:
    """Return the names that statements may set in the scope that they stand in."""
    names: set[str] = set()
    for node in body:
        if isinstance(node, (nodes.Assign, nodes.AssignBlock)):
            targets = (node.target, *node.target.find_all(nodes.Name))
            names.update(each.name for each in targets if isinstance(each, nodes.Name))
        elif isinstance(node, nodes.Macro):
            names.add(node.name)
        elif isinstance(node, nodes.Import):
            names.add(node.target)
        elif isinstance(node, nodes.FromImport):
            names.update(each if isinstance(each, str) else each[1] for each in node.names)
        elif isinstance(node, nodes.If):
            names |= _assigned([*node.body, *node.elif_, *node.else_])
    return names


def _group_of(node: nodes.Node) -> nodes.Expr | None:
    """Return the name of the group whose hosts `node` lists, as `groups.a | default([])` does."""
    if isinstance(node, nodes.Filter) and node.name in ("d", "default") and node.args == [nodes.List([])]:
        return None if node.node is None else _group_of(node.node)
    groups = nodes.Name("groups", "load")
    if isinstance(node, nodes.Call) and node.node == nodes.Getattr(groups, "get", "load"):
        return node.args[0] if node.args[1:] == [nodes.List([])] else None
    if isinstance(node, nodes.Getattr) and node.node == groups:
        return nodes.Const(node.attr, lineno=node.lineno)
    return node.arg if isinstance(node, nodes.Getitem) and node.node == groups else None


class TemplateRewriter(NodeTransformer):
    """With `gives_value`, a template that is one output tag hands over its value instead of printing it."""

    def __init__(self, parsed: ParsedTemplate, gives_value: bool) -> None:
        self._parsed = parsed
        self._gives_value = gives_value

    def rewritten(self) -> nodes.Template:
        tree, tags = self._parsed.tree, self._parsed.tags
        size = len(self._parsed.text.removesuffix("\n"))
        is_one_tag = len(tags) == 1 and not tags[0].word and tags[0].last - tags[0].first == size
        if self._gives_value and is_one_tag:
            expression = cast(nodes.Output, tree.body[0]).nodes[0]
            tree.body = [nodes.ExprStmt(_hook("give", self._deferred(expression)))]
        else:
            tree.body = self._all(tree.body)
        return cast(nodes.Template, tree.set_lineno(1))

    def _all(self, body: list[nodes.Node]) -> list[nodes.Node]:
        return cast(nodes.Scope, self.generic_visit(nodes.Scope(body))).body

    def _tag(self, node: nodes.Node) -> int:
        return self._parsed.tag_at(node.lineno)

    def _visiting(self, node: nodes.Node) -> nodes.Node:
        return nodes.ExprStmt(_hook("visit", self._tag(node)))

    def _deferred(self, expression: nodes.Node) -> nodes.Expr:
        return nodes.MarkSafe(self.visit(expression))

    def _value(self, tag: int, expression: nodes.Node, shape: TargetShape = ()) -> nodes.Expr:
        return _hook("value", tag, self._deferred(expression), shape)

    def _truth(self, tag: int, test: nodes.Node) -> nodes.Expr:
        """Return an expression for true, false or None. One known operand can decide an `and` or an `or`."""
        if isinstance(test, (nodes.And, nodes.Or)):
            left, right = self._truth(tag, test.left), nodes.MarkSafe(self._truth(tag, test.right))
            return _hook("combine", isinstance(test, nodes.Or), left, right)
        if isinstance(test, nodes.Not):
            return _hook("negate", self._truth(tag, test.node))
        return _hook("truth", tag, self._deferred(test))

    def _printed(self, tag: int, body: list[nodes.Node], inner: nodes.Filter | None = None) -> nodes.Node:
        return nodes.FilterBlock(body, nodes.Filter(inner, PRINTED, [nodes.Const(tag)], [], None, None))

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        return nodes.Output(
            [
                _hook("literal", each.lineno, each.lineno + len(each.data))
                if isinstance(each, nodes.TemplateData)
                else _hook("output", self._tag(each), self._deferred(each))
                for each in node.nodes
            ]
        )

    def visit_If(self, node: nodes.If) -> list[nodes.Node]:
        *tags, end = self._parsed.arms[self._tag(node)]
        tests = [self._truth(tag, each.test) for tag, each in zip(tags, (node, *node.elif_))]
        bodies = [node.body, *(each.body for each in node.elif_), node.else_]
        made: list[nodes.Node] = [nodes.ExprStmt(_hook("begin_if"))]
        for tag, test, body in zip(tags, [*tests, nodes.Const(True)], bodies):
            forget = [
                nodes.Assign(nodes.Name(name, "store"), _hook("unknown")) for name in sorted(_assigned(body))
            ]
            arm = [_output("open_arm", tag), *self._all(body), _when(_hook("is_undecided"), forget)]
            made.append(_when(_hook("enters", nodes.MarkSafe(test)), arm))
        return [*made, _output("end", end)]

    def visit_For(self, node: nodes.For) -> list[nodes.Node]:
        tag, *alternative, end = self._parsed.arms[self._tag(node)]
        begin = _hook("begin_for", tag, self._deferred(node.iter), _shape(node.target))
        made: list[nodes.Node] = [nodes.ExprStmt(begin)]
        if node.test is not None:
            sift = nodes.ExprStmt(_hook("sift", self._truth(tag, node.test)))
            made.append(nodes.For(node.target, _hook("candidates"), [sift], [], None, False))
        body = [self._visiting(node), *self._all(node.body)]
        # The test would have to apply to the inner levels too, so such a call of `loop` stays unknown.
        is_recursive = node.recursive and node.test is None and not node.else_
        made += [
            _output("open_arm", tag),
            nodes.For(node.target, _hook("items"), body, [], None, is_recursive),
        ]
        if alternative:
            arm = [_output("open_arm", alternative[0]), nodes.Scope(self._all(node.else_))]
            made.append(_when(_hook("enters_after_loop"), arm))
        return [*made, _output("end", end)]

    def visit_Assign(self, node: nodes.Assign) -> list[nodes.Node]:
        value = self._value(self._tag(node), node.node, _shape(node.target))
        # A namespace outlives the loop or the macro that sets it.
        is_shared = isinstance(node.target, nodes.NSRef) or node.target.find(nodes.NSRef) is not None
        if not is_shared:
            return [nodes.Assign(node.target, value)]
        return [self._visiting(node), nodes.Assign(node.target, _hook("unless_in_doubt", value))]

    def visit_ExprStmt(self, node: nodes.ExprStmt) -> nodes.Node:
        return nodes.ExprStmt(self._value(self._tag(node), node.node))

    def visit_With(self, node: nodes.With) -> nodes.Node:
        pairs = zip(node.targets, node.values)
        values = [self._value(self._tag(node), value, _shape(target)) for target, value in pairs]
        return nodes.With(node.targets, values, self._all(node.body))

    def visit_FilterBlock(self, node: nodes.FilterBlock) -> nodes.Node:
        return self._printed(self._tag(node), self._all(node.body), self.visit(node.filter))

    def visit_CallBlock(self, node: nodes.CallBlock) -> nodes.Node:
        return self._printed(self._tag(node), [self._visiting(node), self.generic_visit(node)])

    def _opening(self, node: nodes.Include | nodes.Import | nodes.FromImport | nodes.Extends) -> nodes.Node:
        node.template = _hook(
            "template", self._value(self._tag(node), node.template), isinstance(node, nodes.Include)
        )
        return node

    visit_Import = visit_FromImport = visit_Extends = _opening

    def visit_Include(self, node: nodes.Include) -> nodes.Node:
        return self._printed(self._tag(node), [self._opening(node)])

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        return _hook("read", node, node.name) if node.ctx == "load" else node

    def visit_Const(self, node: nodes.Const) -> nodes.Node:
        return _hook("constant", node, node.lineno) if type(node.value) in (str, int, float) else node

    def visit_Compare(self, node: nodes.Compare) -> nodes.Node:
        """`inventory_hostname in groups.a` needs no list of hosts if `group_names` is known."""
        operand = node.ops[0]
        is_of_host = node.expr == nodes.Name("inventory_hostname", "load") and len(node.ops) == 1
        group = _group_of(operand.expr) if is_of_host and operand.op in ("in", "notin") else None
        if group is None:
            return self.generic_visit(node)
        name = self.visit(deepcopy(group))
        return _hook("is_in_group", name, operand.op == "in", nodes.MarkSafe(self.generic_visit(node)))

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        return _hook("concatenate", *map(self.visit, node.nodes))

    def _built(self, node: nodes.List | nodes.Dict | nodes.Tuple) -> nodes.Node:
        is_target = isinstance(node, nodes.Tuple) and node.ctx != "load"
        return node if is_target else _hook("built", self.generic_visit(node))

    visit_List = visit_Dict = visit_Tuple = _built
