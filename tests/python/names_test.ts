import assert from "node:assert/strict";
import { namesIn } from "../../lib/notebook/flow/names.ts";
import { programOf } from "./support.ts";

/** Each row is a source, what it defines and what it uses. */
function holds(name: string, rows: [string, string, string][]) {
  Deno.test(name, () => {
    for (const [source, defines, uses] of rows) {
      const found = namesIn(programOf([source])).get(0);
      assert.deepEqual([found?.defines.join(" "), found?.uses.join(" ")], [defines, uses], source);
    }
  });
}

holds("statements bind and read names in Python's order", [
  ["x = x + y", "x", "x y"],
  ["x = 1\nprint(x, len(y))", "x", "y"],
  ["n += 1", "n", "n"],
  ["a, (b, *c) = d[e] = f.g = h", "a b c", "d e f h"],
  ["x: T\ny: U = 1", "y", "T U"],
  ["import a.b, c as d\nfrom e import f, g as h", "a d f h", ""],
  ["for i in r:\n    s = i\nprint(s)", "i s", "r"],
  ["with a as b, c(b) as (d, e):\n    pass", "b d e", "a c"],
  ["del x, y[0]", "", "x y"],
  ["f(key=value).attribute", "", "f value"],
  ['f"{a!r:>{b}} {c.d}" "{e}"', "", "a b c"],
  ["await fetch(url)", "", "fetch url"],
  ["µ = 1\nprint(μ, '😀', 变量)", "μ", "变量"],
]);

holds("scopes keep their own names", [
  ["def f(a, b=c, *d, e: T = g, **h) -> R:\n    i = a\n    return i + j", "f", "R T c g j"],
  ["def f():\n    return k\nk = 1", "f k", ""],
  ["def f():\n    print(x)\n    x = 1", "f", ""],
  ["def f():\n    global g\n    g = h", "f g", "h"],
  ["def f():\n    n = 0\n    def g():\n        nonlocal n\n        n += m", "f", "m"],
  ["class A(B, metaclass=M):\n    x = x\n    y = 1\n    z = y\n    def f(self):\n        return z", "A", "B M x z"],
  ["class A:\n    r = 1\n    s = [i * t for i in r]\n    t = 2", "A", "t"],
  ["[i * k for i in i if i]", "", "i k"],
  ["{k: v for k, v in d for w in v}", "", "d"],
  ["f = lambda a, b=c: a + d", "f", "c d"],
  ["[last := i for i in r]\nif (n := 1): pass", "last n", "r"],
  ["def f():\n    [last := i for i in r]\n    return last", "f", "r"],
  ["try:\n    a\nexcept E as e:\n    print(e)", "", "E a"],
  ["match p:\n    case P(x=a) | [a, *b]: pass\n    case {K.k: c, **d} as e if g: pass", "a b c d e", "K P g p"],
  ["def f[T: B](x: T) -> T: pass\nclass C[U](D[U]): pass\ntype L[V] = list[V]", "C L f", "B D"],
  ['def f(x: "Later", y: Array["batch dim"]): pass', "f", "Array"],
  ["@wrap(n)\ndef f(): pass", "f", "n wrap"],
]);

holds("magics bind and read names", [
  ["%time x = f(y)", "x", "f y"],
  ["x = %time f(y)", "x", "f y"],
  ["%%time\nx = y\n!echo $z", "x", "y z"],
  ["# a title\n%%time\nx = y", "x", "y"],
  ["%%capture --no-stderr out\nx = y", "out x", "y"],
  ["files = !ls {folder}", "files", "folder"],
  ["%store -r a b", "a b", ""],
  ["%store a", "", "a"],
  ["%%bash --out o --err=e -s $arg\nx=1\necho $HOME", "e o", "arg"],
  ["%%timeit -n 3 -r2 s = t\nx = f(s)", "", "f t"],
  ["best = %timeit -o x = f()", "best", "f"],
  ["%prun -s time x = f()", "x", "f"],
  ["!cp $a {b.name} ${c} $$d {{e}} '$f' \\\n  {g:>3}", "", "a b c g"],
  ["!awk '{print $1}' file", "", ""],
  ["%cd $folder", "", "folder"],
  ["%%writefile a.py\nx = y", "", ""],
  ["%%html\n<b>it's</b>", "", ""],
  ["%sql\nSELECT a FROM b", "", ""],
  ["for f in fs:\n    !rm $f\n    %time y = f", "f y", "fs"],
  ["x.y?\n??z", "", "x z"],
  ["pip install -q pandas", "", ""],
  ["cd ..", "", ""],
  ['s = """\n!ls $a\n%time b = 1\n"""\nr = (c\n% d)', "r s", "c d"],
]);

holds("code is read as it is pasted and saved", [
  ["x = a\r\nif x:\r\n    y = b\r\n", "x y", "a b"],
  ["x = a\ry = b", "x y", "a b"],
  ["\n    x = a\n    if x:\n        y = b", "x y", "a b"],
  [">>> for i in r:\n...     y = i", "i y", "r"],
  ["In [1]: if a:\n   ...:     y = 1", "y", "a"],
  ["", "", ""],
]);

holds("what the parser alone would refuse is understood", [
  ["match x, y:\n    case a, *b if c: pass\n    case 's' 't', {1: d, **e,}: pass", "a b d e", "c x y"],
  ["try: pass\nexcept A, B: pass", "", "A B"],
  ["\fx = 1", "x", ""],
  ["del a, b,\ndel (c), [d]", "", "a b c d"],
  ["x = a,; y = 1 if 1else 2\nfor i in b,: pass", "i x y", "a b"],
  ["async def f():\n    g(x async for x in y)\n    yield;", "f", "g y"],
  [`f"{a['{']}{b:'>9}{"c"}{d\n+ e}" f"""{g # it's }\n}"""`, "", "a b d e g"],
  ["𝑥 = 1", "x", ""],
]);

Deno.test("a name from a branch, or a builtin's, is a use where a cell above defines it", () => {
  const names = namesIn(programOf(["x = max = 0", "if c:\n    x = 1\nprint(x, max, min)"]));
  assert.deepEqual(names.get(1), { defines: ["x"], uses: ["c", "max", "x"] });
});
