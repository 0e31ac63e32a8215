/** What IPython's magics and shell lines do to names. */
import type { Excerpt } from "./excerpt.ts";
import { setOf } from "./known_names.ts";

export type Action =
  /** Python that runs as if it stood there. */
  | { readonly kind: "run"; readonly code: Excerpt }
  /** Python that runs in a scope of its own. */
  | { readonly kind: "measure"; readonly codes: readonly Excerpt[] }
  /** What may be Python, and is plain text if it is not, or if its names are undefined. */
  | { readonly kind: "expand"; readonly code: Excerpt }
  | { readonly kind: "bind" | "save" | "restore"; readonly name: Excerpt }
  /** Text that is not understood, and may read or define any of its words. */
  | { readonly kind: "guess"; readonly text: string }
  /** It may define any name. */
  | { readonly kind: "unknown"; readonly what: string };

export interface Magic {
  /** All of it that is not Python to run or measure. A change here changes what it does. */
  readonly text: string;
  readonly actions: readonly Action[];
}

/** They touch names only through `$x` and `{x}`. */
const PLAIN_LINE_MAGICS = setOf(`
  aimport alias alias_magic autoawait autocall automagic autoreload autosave bookmark cat cd clear colors conda config
  cp dhist dirs doctest_mode env fs gui hist history killbgscripts ldir less lf lk ll load_ext logoff logon logstart
  logstate logstop ls lsmagic lx magic mamba man matplotlib micromamba mkdir more mv notebook pdb pip popd pprint
  precision pushd pwd pycat quickref rehashx reload_ext reset rm rmdir set_env sh sx system tb tensorboard
  tensorflow_version unalias unload_ext uv version_information watermark who who_ls whos xmode`);
const PLAIN_CELL_MAGICS = setOf("! HTML SVG file html javascript js latex markdown shell svg sx system writefile");
const SCRIPT_MAGICS = setOf("bash cmd perl pypy python python2 python3 ruby script sh");
const INSPECTING_MAGICS = setOf("page pdef pdoc pfile pinfo pinfo2 psource");
const DEFINING_MAGICS = setOf("edit load loadpy pylab rerun run");

const OPTIONS = {
  time: /^(?:\s*--no-raise-error)?\s*/,
  timeit: /^(?:\s*-(?:[tcqo]*[nrp] *\d+|v *\w+|[tcqo]+(?!\S)))*\s*/,
  prun: /^(?:\s*-(?:[lsTD] *\S+|[rq]+(?!\S)))*\s*/,
};

/** Whether IPython runs this magic when it is written without its `%`. */
export function isAutomagic(name: string): boolean {
  return PLAIN_LINE_MAGICS.has(name) || DEFINING_MAGICS.has(name) || INSPECTING_MAGICS.has(name) ||
    Object.hasOwn(OPTIONS, name) || name === "store";
}

export function shellLine(line: Excerpt): Magic {
  return { text: line.text.trim(), actions: expansionsIn(line) };
}

/** `line` begins with the magic's name. */
export function lineMagic(line: Excerpt): Magic {
  const [name, rest] = splitName(line);
  const python = pythonMagic(name, rest, []);
  if (python) return python;
  const text = line.text.trim();
  if (INSPECTING_MAGICS.has(name)) return { text, actions: [{ kind: "expand", code: rest }] };
  if (name === "store") return { text, actions: storeActions(rest) };
  const actions = expansionsIn(rest);
  if (DEFINING_MAGICS.has(name)) actions.push({ kind: "unknown", what: `%${name}` });
  else if (name === "sql") actions.push(...queryActions(rest.text, ""));
  else if (!PLAIN_LINE_MAGICS.has(name)) actions.push({ kind: "guess", text: withoutExpansions(rest.text) });
  return { text, actions };
}

export function cellMagic(line: Excerpt, body: Excerpt): Magic {
  const [name, rest] = splitName(line);
  const python = pythonMagic(name, rest, [body]);
  if (python) return python;
  if (name === "capture") {
    const bound = captured(rest, /^(?:\s*--\S+)*\s*([^\s#-]+)/dg).map(bind);
    return { text: line.text.trim(), actions: [{ kind: "run", code: body }, ...bound] };
  }
  const actions = expansionsIn(rest);
  if (SCRIPT_MAGICS.has(name)) actions.push(...captured(rest, /--(?:out|err|proc)[ =]+(\S+)/dg).map(bind));
  else if (name === "sql") actions.push({ kind: "guess", text: rest.text }, ...queryActions("", body.text));
  else if (!PLAIN_CELL_MAGICS.has(name)) {
    actions.push({ kind: "guess", text: `${withoutExpansions(rest.text)}\n${body.text}` });
  }
  return { text: `${line.text.trim()}\n${body.text.trimEnd()}`, actions };
}

function pythonMagic(name: string, rest: Excerpt, bodies: readonly Excerpt[]): Magic | undefined {
  if (name !== "time" && name !== "timeit" && name !== "prun") return undefined;
  const options = rest.slice(0, OPTIONS[name].exec(rest.text)![0].length);
  const codes = [rest.slice(options.text.length), ...bodies];
  const actions: Action[] = name === "timeit"
    ? [{ kind: "measure", codes }, ...captured(options, /-v *(\w+)/dg).map(bind)]
    : codes.map((code) => ({ kind: "run", code }));
  return { text: `${name} ${options.text.trim()}`, actions };
}

function storeActions(rest: Excerpt): Action[] {
  const names = captured(rest.slice(0, rest.text.search(/[>#]|$/)), /(?<!\S)([^\s-]\S*)/dg);
  if (/^-[dz]/.test(rest.text)) return [];
  if (!rest.text.startsWith("-r")) return names.map((name) => ({ kind: "save", name }));
  if (names.length === 0) return [{ kind: "unknown", what: "%store -r" }];
  return names.map((name) => ({ kind: "restore", name }));
}

/** SQL names a variable as `result <<`, `:value` or `{{value}}`. */
function queryActions(...texts: string[]): Action[] {
  return [{ kind: "guess", text: texts.join("\n").match(/\b\w+ *<<|(?<![:\w]):\w+|\{\{ *\w+/g)?.join(" ") ?? "" }];
}

/** `{{` and `$$` stand for themselves, and so does `$x` between single quotes. */
function expansionsIn(line: Excerpt): Action[] {
  const actions: Action[] = [];
  let isQuoted = false;
  for (const match of line.text.matchAll(/\{\{|\$\$|'|\{([^{}]+)\}|\$([\p{ID_Start}_]\p{ID_Continue}*)/gu)) {
    const [found, field, name] = match;
    if (found === "'") isQuoted = !isQuoted && line.text.includes("'", match.index + 1);
    const code = field?.replace(/(?:![rsa])?(?::[^:\])]*)?$/, "") ?? (isQuoted ? undefined : name);
    if (code) actions.push({ kind: "expand", code: line.slice(match.index + 1, match.index + 1 + code.length) });
  }
  return actions;
}

function withoutExpansions(text: string): string {
  return text.replace(/\{[^{}]+\}|\$\w+/g, " ");
}

function splitName(line: Excerpt): [name: string, rest: Excerpt] {
  const [head, name = ""] = /^(\S*)\s*/.exec(line.text)!;
  return [name, line.slice(head.length)];
}

/** The first group of each match. */
function captured(code: Excerpt, pattern: RegExp): Excerpt[] {
  return [...code.text.matchAll(pattern)].map((match) => code.slice(...match.indices![1]!));
}

function bind(name: Excerpt): Action {
  return { kind: "bind", name };
}
