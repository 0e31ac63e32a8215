"""Answers for IPython and CPython. Reads a JSON line [question, ...arguments], and answers with a JSON line."""

import ast
import builtins
import contextlib
import io
import json
import symtable
import sys
import warnings

from IPython.core.inputtransformer2 import TransformerManager
from IPython.utils.text import DollarFormatter

warnings.simplefilter("ignore")
BUILTINS = {*dir(builtins), "get_ipython"}
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def parse(source):
    return Magics().visit(ast.parse(TransformerManager().transform_cell(source)))


class Magics(ast.NodeTransformer):
    """Puts the Python that a magic holds in its place, and makes a shell line a tuple of its text and fields."""

    def visit_Expr(self, node):
        call = magic_call(node.value)
        if call and call[0].startswith("run_") and call[1] in ("time", "capture"):
            return parse(call[-1]).body
        return self.generic_visit(node)

    def visit_Call(self, node):
        call = magic_call(node)
        if not call:
            return self.generic_visit(node)
        parts = []
        try:
            for text, field, _, _ in DollarFormatter().parse(call[2] if call[0].startswith("run_") else call[1]):
                parts += [ast.Constant(text), *([ast.parse(field, mode="eval").body] if field else [])]
        except (SyntaxError, ValueError):
            return node
        return ast.fix_missing_locations(ast.copy_location(ast.Tuple(parts, ast.Load()), node))


def magic_call(node):
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), args):
            if args and all(isinstance(arg, ast.Constant) for arg in args):
                return [method, *(arg.value for arg in args)]


class Generators(ast.NodeTransformer):
    """symtable counts the variables of other comprehensions among those of the scope around them."""

    def visit(self, node):
        node = self.generic_visit(node)
        if not isinstance(node, COMPREHENSIONS):
            return node
        is_dict = isinstance(node, ast.DictComp)
        return ast.GeneratorExp(ast.Tuple([node.key, node.value]) if is_dict else node.elt, node.generators)


def globals_in(table):
    for symbol in table.get_symbols():
        if table.get_type() == "module" or symbol.is_global():
            yield symbol
    for child in table.get_children():
        yield from globals_in(child)


def read_first(node, bound, found):
    """Collects the names that code outside functions reads before it has bound them."""
    if isinstance(node, (ast.Assign, ast.AnnAssign, ast.NamedExpr)):
        children = sorted(ast.iter_child_nodes(node), key=lambda child: child is not node.value)
    elif isinstance(node, ast.For):
        children = [node.iter, node.target, *node.body, *node.orelse]
    elif isinstance(node, COMPREHENSIONS):
        bound, children = set(bound), [*node.generators, *ast.iter_child_nodes(node)]
    elif isinstance(node, ast.comprehension):
        children = [node.iter, node.target, *node.ifs]
    elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        children = node.args.defaults
    else:
        children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        found.update({node.target.id} - bound)
    if isinstance(node, ast.Name):
        bound.add(node.id) if isinstance(node.ctx, ast.Store) else found.update({node.id} - bound)
    if isinstance(node, ast.alias):
        bound.add((node.asname or node.name).split(".")[0])
    elif isinstance(getattr(node, "name", None), str):
        bound.add(node.name)
    for child in children:
        read_first(child, bound, found)


def names(source):
    """The globals that a cell defines and uses, or None if it is not valid."""
    try:
        tree = parse(source)
    except (SyntaxError, ValueError):
        return None
    early = set()
    read_first(tree, set(), early)
    try:
        symbols = list(globals_in(symtable.symtable(ast.unparse(Generators().visit(tree)), "cell", "exec")))
    except SyntaxError:
        return None
    defines = {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
    read = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    uses = ((read - defines) | (early & defines)) - BUILTINS
    return {"defines": sorted(defines), "uses": sorted(name for name in uses if not name.startswith("__conditional"))}


def renamed(before, after, old, new):
    """Whether the two differ only in that the global `old` has become `new`."""
    try:
        trees = [parse(before), parse(after)]
    except SyntaxError:
        return before == after
    for tree in trees:
        for node in ast.walk(tree):
            if isinstance(node, ast.alias) and not node.asname:
                node.asname = node.name
            # The text of f"{x=}" follows the name.
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.endswith("="):
                node.value = node.value.replace(new, old)
    if ast.dump(trees[0]) != ast.dump(trees[1]).replace(repr(new), repr(old)):
        return False
    swap = lambda found: {key: sorted(new if name == old else name for name in found[key]) for key in found}
    return names(before) is None or swap(names(before)) == names(after)


def printed(cells):
    """What each cell prints when all run in turn."""
    namespace, outputs = {}, []
    for source in cells:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(source, namespace)
        outputs.append(output.getvalue())
    return outputs


for line in sys.stdin:
    question, *arguments = json.loads(line)
    print(json.dumps({"names": names, "renamed": renamed, "printed": printed}[question](*arguments)), flush=True)
