/** What IPython's magics and shell lines do to names. */
import { CALLS, type Effect, fileState, STATES } from "./effects.ts";
import type { Excerpt } from "./excerpt.ts";
import { setOf } from "./known_names.ts";

export type Action =
  /** Python that runs as if it stood there. */
  | { readonly kind: "run"; readonly code: Excerpt }
  /** Python that runs in a scope of its own. */
  | { readonly kind: "measure"; readonly codes: readonly Excerpt[] }
  /** What may be Python, and is plain text if it is not, or if its names are undefined. */
  | { readonly kind: "expand"; readonly code: Excerpt }
  | { readonly kind: "bind" | "save" | "restore" | "import"; readonly name: Excerpt }
  /** Text that is not understood, and may read or define any of its words. */
  | { readonly kind: "guess"; readonly text: string }
  | { readonly kind: "effect"; readonly effect: Effect }
  /** IPython would not run the magic. */
  | { readonly kind: "refuse"; readonly message: string; readonly offset: number; readonly suitsColab?: boolean };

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

/** They evaluate their argument, or may take it for a variable's name. */
const EVALUATING_MAGICS = setOf("config edit load loadpy pycat");
const SETUP_MAGICS = setOf("cd conda config env load_ext mamba pip reload_ext set_env uv");
/** They take a comment on their line for arguments, and fail. */
const STRICT_CELL_MAGICS = setOf("HTML capture file html writefile");

const PRINTS: Action = { kind: "effect", effect: CALLS.text };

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
  return { text: line.text.trim(), actions: [PRINTS, ...expansionsIn(line), ...commandActions(line.text)] };
}

/** `line` begins with the magic's name. */
export function lineMagic(line: Excerpt): Magic {
  const [name, rest] = splitName(line);
  const python = pythonMagic(name, rest, []);
  if (python) return python;
  const text = line.text.trim();
  if (INSPECTING_MAGICS.has(name)) return { text, actions: [PRINTS, { kind: "expand", code: rest }] };
  if (name === "store") return { text, actions: storeActions(rest) };
  if (name === "aimport") return { text, actions: importActions(rest) };
  const actions = [PRINTS, ...expansionsIn(rest), ...commandActions(text)];
  if (name === "matplotlib" || /^config\s+InlineBackend/.test(text)) actions.push(changing(STATES.backend));
  else if (SETUP_MAGICS.has(name)) actions.push(changing(STATES.setup));
  else if (name === "precision") actions.push(changing(STATES.arrays));
  if (EVALUATING_MAGICS.has(name)) actions.push({ kind: "guess", text: evaluatedPartOf(rest.text) });
  // An alias is run by its bare name.
  if (name === "alias") actions.push({ kind: "guess", text: splitName(rest)[0] });
  if (DEFINING_MAGICS.has(name)) actions.push(definesAnything(`%${name}`));
  else if (name === "sql") actions.push(queryGuess(rest.text));
  else if (!PLAIN_LINE_MAGICS.has(name)) actions.push({ kind: "guess", text: withoutExpansions(rest.text) });
  return { text, actions };
}

export function cellMagic(line: Excerpt, body: Excerpt): Magic {
  const [name, rest] = splitName(line);
  const { text, actions } = pythonMagic(name, rest, [body]) ?? otherCellMagic(name, rest, body);
  const afterOptions = name === "time" ? rest.text.replace(OPTIONS.time, "") : "";
  const hasComment = afterOptions.startsWith("#") || (STRICT_CELL_MAGICS.has(name) && /(?:^|\s)#\s+\w/.test(rest.text));
  if (!hasComment && afterOptions === "") return { text, actions };
  const refused = hasComment ? "a comment" : "code";
  const message = `IPython refuses ${refused} on the line of %%${name}; move it to the next line`;
  return { text, actions: [{ kind: "refuse", message, offset: line.origin(0) }, ...actions] };
}

/** A cell magic that is not on its cell's first line. Colab lets comments stand above one. */
export function misplaced(magic: Magic, line: Excerpt, below: "a comment" | "code"): Magic {
  const message = `IPython refuses ${splitName(line)[0]} below ${below}; it must be the cell's first line`;
  const refusal: Action = { kind: "refuse", message, offset: line.origin(0), suitsColab: below === "a comment" };
  return { text: magic.text, actions: [refusal, ...magic.actions] };
}

function otherCellMagic(name: string, rest: Excerpt, body: Excerpt): Magic {
  const head = `${name} ${rest.text.trim()}`;
  if (name === "capture") {
    const bound = captured(rest, /^(?:\s*--\S+)*\s*([^\s#-]+)/dg).map(bind);
    return { text: head, actions: [{ kind: "run", code: body }, ...bound] };
  }
  const actions = [PRINTS, ...expansionsIn(rest)];
  if (SCRIPT_MAGICS.has(name)) {
    actions.push(...captured(rest, /--(?:out|err|proc)[ =]+(\S+)/dg).map(bind), ...commandActions(body.text));
  } else if (name === "writefile" || name === "file") {
    actions.push({ kind: "effect", effect: fileState(/([^\s"']*)["'\s]*$/.exec(head)![1]!, "change") });
  } else if (name === "sql") actions.push({ kind: "guess", text: rest.text }, queryGuess(body.text));
  else if (!PLAIN_CELL_MAGICS.has(name)) {
    actions.push({ kind: "guess", text: `${withoutExpansions(rest.text)}\n${body.text}` });
  }
  return { text: `${head}\n${body.text.trimEnd()}`, actions };
}

/** A command reads the files that it names, and some commands write them or install what later code needs. */
function commandActions(command: string): Action[] {
  const writes = /\b(?:cp|curl|gdown|mv|touch|wget)\b|>/.test(command);
  const files = new Set(command.split(/[\s"'=<>|;]+/).filter((word) => /\w\.[a-z]\w{0,7}$/i.test(word)));
  const actions = [...files].map((file): Action => ({
    kind: "effect",
    effect: fileState(file.replace(/^\w+:\/\/.*\//, ""), writes ? "change" : "read"),
  }));
  return /\b(?:install|clone|unzip|tar|mkdir)\b/.test(command) ? [...actions, changing(STATES.setup)] : actions;
}

/** What follows the `=` of `%config A.b = value`, less its strings. */
function evaluatedPartOf(text: string): string {
  return withoutExpansions(text.replace(/^[\w.]+\s*=/, "").replace(/"[^"]*"|'[^']*'/g, " "));
}

/** `%aimport a.b, -c` imports `a.b`, and only stops reloading `c`. */
function importActions(rest: Excerpt): Action[] {
  return captured(rest, /(?:^|,)\s*([^\s,.#-]+)/dg).map((name) => ({ kind: "import", name }));
}

function changing(state: string): Action {
  return { kind: "effect", effect: { kind: "state", name: state, use: "change" } };
}

function definesAnything(what: string): Action {
  return { kind: "effect", effect: { kind: "unknown", what } };
}

function pythonMagic(name: string, rest: Excerpt, bodies: readonly Excerpt[]): Magic | undefined {
  if (name !== "time" && name !== "timeit" && name !== "prun") return undefined;
  const options = rest.slice(0, OPTIONS[name].exec(rest.text)![0].length);
  const codes = [rest.slice(options.text.length), ...bodies];
  const actions: Action[] = name === "timeit"
    ? [PRINTS, { kind: "measure", codes }, ...captured(options, /-v *(\w+)/dg).map(bind)]
    : codes.map((code) => ({ kind: "run", code }));
  // The text also tells how far the magic reaches, and whether code on its line is the set-up of a body.
  const reach = bodies.length === 0 ? "line" : /^[^#]/.test(codes[0]!.text) ? "line and cell" : "cell";
  return { text: `${name} ${options.text.trim()} ${reach}`, actions };
}

function storeActions(rest: Excerpt): Action[] {
  const names = captured(rest.slice(0, rest.text.search(/[>#]|$/)), /(?<!\S)([^\s-]\S*)/dg);
  if (/^-[dz]/.test(rest.text)) return [];
  if (!rest.text.startsWith("-r")) return names.map((name) => ({ kind: "save", name }));
  if (names.length === 0) return [definesAnything("%store -r")];
  return names.map((name) => ({ kind: "restore", name }));
}

/** SQL names a variable as `result <<`, `:value` or `{{value}}`. */
function queryGuess(query: string): Action {
  return { kind: "guess", text: query.match(/\b\w+ *<<|(?<![:\w]):\w+|\{\{ *\w+/g)?.join(" ") ?? "" };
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
