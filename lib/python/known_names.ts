/** Names that mean something before any code has run. */

export function setOf(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

export const KEYWORDS: ReadonlySet<string> = setOf(`
  False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`);

/** Python's, and the one that IPython's magics are spelt with. */
const BUILTINS = setOf(`
  ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError
  BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError
  ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning EnvironmentError Exception ExceptionGroup
  FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError ImportError ImportWarning
  IndentationError IndexError InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError
  ModuleNotFoundError NameError NotADirectoryError NotImplemented NotImplementedError OSError OverflowError
  PendingDeprecationWarning PermissionError ProcessLookupError PythonFinalizationError RecursionError ReferenceError
  ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError
  SystemExit TabError TimeoutError TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError
  UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning WindowsError ZeroDivisionError
  __annotations__ __build_class__ __builtins__ __debug__ __doc__ __import__ __loader__ __name__ __package__ __spec__
  abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex copyright
  credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash
  help hex id input int isinstance issubclass iter len license list locals map max memoryview min next object oct open
  ord pow print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type
  vars zip get_ipython`);

/** From IPython, Spark, Databricks, Synapse, Fabric, Glue, Snakemake, Deepnote and the editors. */
const FROM_PLATFORMS = setOf(`
  display __IPYTHON__ In Out _ih _oh _dh _exit_code __builtin__ __file__ __session__ __vsc_ipynb_file__
  spark sc sqlContext sqlCtx dbutils displayHTML getArgument udf _sqldf mssparkutils notebookutils
  glueContext snakemake _dntk _deepnote_execute_sql`);

/** Databricks supplies these functions. Where they are not called, they are somebody's variables. */
export const PLATFORM_FUNCTIONS: ReadonlySet<string> = setOf("sql table");

/** The builtins that a star import from NumPy, SymPy, Spark or `math` replaces. */
export const OFTEN_REPLACED: ReadonlySet<string> = setOf("abs all any divmod filter max min pow round sum");

/** IPython's earlier results and inputs: `_`, `_3`, `_ii`, `_i3`. */
const HISTORY = /^(?:_{1,3}|_i{1,3}|_i?\d+)$/;

export function isBuiltin(name: string): boolean {
  return BUILTINS.has(name);
}

/** Whether the name may exist though no code defines it. */
export function isSupplied(name: string): boolean {
  return BUILTINS.has(name) || FROM_PLATFORMS.has(name) || HISTORY.test(name);
}
