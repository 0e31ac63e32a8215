/** What calls into Python's usual libraries do, as far as their names tell. */
import { CALLS, type Effect, fileState, type Shown, STATES, type StateUse } from "./effects.ts";
import { isBuiltin, setOf } from "./known_names.ts";
import type { Node, NodeOf } from "./parser.ts";

/** They leave their object as it is, unless they are given `inplace=True`. */
const READING_METHODS = setOf(`
  abs agg aggregate all any apply applymap argmax argmin argsort assign astype between cdf clip collect copy corr count cov
  cumsum decision_function decode describe diff dot drop drop_duplicates dropna duplicated encode endswith evalf
  evaluate expand explode ffill fillna filter find flatten format get groupby head idxmax idxmin index info
  inverse_transform item items iterrows itertuples join keys kurt lower map max mean median melt merge min mode nlargest
  notna notnull nsmallest numpy nunique pct_change pivot pivot_table pdf pmf ppf predict prod quantile query rank ravel reindex
  rename replace resample reset_index reshape rolling round rvs sample save score select select_dtypes set_index shift show
  simplify skew sort_index sort_values split squeeze stack startswith std strip subs sum summary tail take transform
  transpose unique unstack upper value_counts values var where`);
const READING_PREFIX = /^(?:get_|to(?!ggle|uch)|predict_|score_|as_|has_|is(?!sue))/;
/** Whatever pandas offers below these attributes only reads. */
const ACCESSORS = setOf("cat dt plot str style");

/** They keep their argument in their object. */
const KEEPING_METHODS = setOf("add append appendleft insert");
/** They are called for what they change or save, and print nothing. */
const SILENT = setOf(`
  add append appendleft backward clear close compile discard dump extend fit insert makedirs mkdir partial_fit pop remove
  reverse save savefig setdefault shuffle sleep sort step to_csv update zero_grad`);
/** Functions that change their first argument. */
const CHANGING_FUNCTIONS = setOf("delattr fill_diagonal heapify heappop heappush insort next setattr shuffle");
/** Keywords whose argument is drawn on or written to. */
const CHANGED_KEYWORDS = setOf("ax file out");

const PRINTING = setOf("display evaluate help info input pprint print summary tqdm train trange warn");
const PRINTING_KEYWORDS = setOf("disp epochs verbose");
const DRAWING = setOf(`
  FacetGrid Figure PairGrid add_axes annotate axes bar barh colorbar contour contourf errorbar figure fill_between
  from_estimator from_predictions gca gcf heatmap hexbin hist hist2d imshow legend matshow pcolor pcolormesh pie quiver
  scatter scatter_matrix subplot2grid subplots twinx twiny`);

/** The usual names for pyplot and seaborn. */
const PYPLOT = setOf("pl plt pylab pyplot sns");
/** What `from pylab import *` has for adorning the current figure. */
const ADORNING = setOf("axis grid show suptitle text tight_layout title xlabel xlim xticks ylabel ylim yticks");
const ITERATORS = setOf("chain count cycle enumerate filter islice iter map open reader reversed zip");

const SETTINGS: readonly (readonly [RegExp, string])[] = [
  [/(?:^|\.)(?:rc|rcdefaults|rcParams\b.*|style\.use|set_(?:theme|palette|context))$/, STATES.figures],
  [/^(?:sns|seaborn)\.set(?:_style)?$/, STATES.figures],
  [/(?:^|\.)(?:re)?set_option$|^(?:pd|pandas)\.options\./, STATES.tables],
  [/(?:^|\.)set_printoptions$/, STATES.arrays],
  [/^sys\.path\b|^os\.environ\b|^drive\.mount$/, STATES.setup],
  [/^(?:mpl|matplotlib)\.use$/, STATES.backend],
  [/(?:^|\.)(?:chdir|filterwarnings|simplefilter|load_dotenv|init_printing|basicConfig|set_config)$/, STATES.setup],
  [/(?:^|\.)(?:seterr|set_default_\w+|output_notebook|init_notebook_mode|getcontext\b.*)$/, STATES.setup],
];

const SEEDING = setOf("manual_seed seed seed_everything set_random_seed set_seed");
const RANDOM = setOf("choice permutation rand randint randn randperm rvs sample shuffle train_test_split uniform");
const OWN_GENERATORS = setOf("PRNGKey Random RandomState default_rng");

const READS_FILE = /^(?:read|load|open$|imread$|genfromtxt$|from_?file$|Image$)/;
const WRITES_FILE = /^(?:to_|save|dump|write|export|imwrite$|imsave$|tofile$|urlretrieve$)/;
const NAME_OF_FILE = /path|file|name/i;

export function drawsFigure(callee: string): boolean {
  return DRAWING.has(callee) || callee.endsWith("plot") || callee.startsWith("plot");
}

/** Whether a method of this name usually leaves its object as it is. */
export function onlyReads({ keywords }: NodeOf<"Call">, { attr, value }: NodeOf<"Attribute">): boolean {
  const inPlace = keywords.find(({ arg }) => arg === "inplace")?.value;
  if (inPlace && (inPlace.nodeType !== "Constant" || inPlace.value)) return false;
  return READING_METHODS.has(attr) || READING_PREFIX.test(attr) || drawsFigure(attr) ||
    (value.nodeType === "Attribute" && ACCESSORS.has(value.attr));
}

export function givesIterator({ func }: NodeOf<"Call">): boolean {
  return ITERATORS.has(dottedNameOf(func).replace(/^(?:itertools|csv)\./, ""));
}

/** Whether a call whose result is dropped has a purpose that its name does not tell. */
export function isBlind(call: NodeOf<"Call">): boolean {
  const callee = lastNameOf(call.func);
  if (call.func.nodeType === "Name" ? isBuiltin(callee) : READING_METHODS.has(callee)) return false;
  const isHarmless = PRINTING.has(callee) || WRITES_FILE.test(callee) || callee === "sleep" || SEEDING.has(callee);
  return !isHarmless && !drawsOnCanvas(call) && !settingChangedBy(call.func);
}

function drawsOnCanvas({ func }: NodeOf<"Call">): boolean {
  if (func.nodeType === "Name" && ADORNING.has(func.id)) return true;
  const isPyplot = func.nodeType === "Attribute" && PYPLOT.has(lastNameOf(func.value));
  return isPyplot || drawsFigure(lastNameOf(func));
}

export function keepsArguments(method: string): boolean {
  return KEEPING_METHODS.has(method);
}

/** The arguments that the call is known to change. */
export function changedArguments({ func, args, keywords }: NodeOf<"Call">): Node[] {
  const changed = keywords.filter(({ arg }) => CHANGED_KEYWORDS.has(arg ?? "")).map(({ value }): Node => value);
  return CHANGING_FUNCTIONS.has(lastNameOf(func)) ? [...changed, ...args.slice(0, 1)] : changed;
}

/** What the call shows, and what it does to state that has no name. `isStatement` says that its result is dropped. */
export function effectsOfCall(call: NodeOf<"Call">, isStatement: boolean): Effect[] {
  const [callee, dotted] = [lastNameOf(call.func), dottedNameOf(call.func)];
  const setting = isStatement ? settingChangedBy(call.func) : undefined;
  if (setting) return [setting];
  if (SEEDING.has(callee)) return [{ kind: "state", name: STATES.random, use: "reset" }];
  const effects: Effect[] = [CALLS[shownBy(call, callee, isStatement)]];
  const isRandom = RANDOM.has(callee) || (/(?:^|\.)random\b/.test(dotted) && !OWN_GENERATORS.has(callee));
  if (isRandom && !call.keywords.some(({ arg }) => arg === "random_state")) {
    effects.push({ kind: "state", name: STATES.random, use: "change" });
  }
  if (drawsOnCanvas(call)) effects.push({ kind: "state", name: STATES.canvas, use: "change" });
  const use = fileUseOf(call, callee);
  if (use) {
    for (const file of call.args.flatMap(filesIn)) effects.push(fileState(file, use));
  }
  return effects;
}

/** For the function of a call such as `plt.rc(...)`, or the target of `plt.rcParams[...] =`. */
export function settingChangedBy(node: Node): StateUse | undefined {
  const dotted = dottedNameOf(node);
  const name = SETTINGS.find(([pattern]) => pattern.test(dotted))?.[1];
  return name === undefined ? undefined : { kind: "state", name, use: "change" };
}

function shownBy({ keywords }: NodeOf<"Call">, callee: string, isStatement: boolean): Shown {
  if (drawsFigure(callee)) return "figure";
  const isVerbose = keywords.some(({ arg, value }) =>
    PRINTING_KEYWORDS.has(arg ?? "") && (value.nodeType !== "Constant" || value.value)
  );
  if (PRINTING.has(callee) || isVerbose) return "text";
  const isSilent = SILENT.has(callee) || keywords.some(({ arg }) => arg === "inplace");
  return isStatement && !isSilent ? "anything" : "nothing";
}

function fileUseOf({ args, keywords }: NodeOf<"Call">, callee: string): StateUse["use"] | undefined {
  const mode = callee === "open" ? args[1] ?? keywords.find(({ arg }) => arg === "mode")?.value : undefined;
  if (WRITES_FILE.test(callee) || (mode?.nodeType === "Constant" && /[wax+]/.test(`${mode.value}`))) return "change";
  return READS_FILE.test(callee) ? "read" : undefined;
}

/** A file is known by the last string in its path, or else by the variable that holds the path. */
function filesIn(node: Node | undefined): string[] {
  switch (node?.nodeType) {
    case "Constant":
      return typeof node.value === "string" && /^\S{3,200}$/.test(node.value) ? [node.value] : [];
    case "Name":
      return NAME_OF_FILE.test(node.id) ? [node.id] : [];
    case "BinOp":
      return filesIn(node.right);
    case "JoinedStr":
      return filesIn(node.values.at(-1));
    case "Call":
      return ["join", "Path"].includes(lastNameOf(node.func)) ? filesIn(node.args.at(-1)) : [];
    default:
      return [];
  }
}

/** The `f` of `f` or of `a.b.f`; empty for any other expression. */
export function lastNameOf(node: Node): string {
  return node.nodeType === "Name" ? node.id : node.nodeType === "Attribute" ? node.attr : "";
}

/** `a.b[0].c()` gives "a.b.c". */
function dottedNameOf(node: Node): string {
  if (node.nodeType === "Attribute") return `${dottedNameOf(node.value)}.${node.attr}`;
  if (node.nodeType === "Subscript") return dottedNameOf(node.value);
  return lastNameOf(node.nodeType === "Call" ? node.func : node);
}
