// deno-lint-ignore-file no-explicit-any
/** Lets a test act just before each file operation of this isolate. */

const OF_DENO = ["open", "lstat", "stat", "rename", "link", "remove", "mkdir", "readDir", "readFile", "readTextFile"]
  .concat("writeFile", "writeTextFile", "realPath", "chmod", "chown", "utime", "copyFile").map((name) => name + "Sync");
const OF_FILES = ["writeSync", "readSync", "sync", "statSync", "tryLockSync", "truncateSync", "seekSync"];

export const SYSTEM_ERRORS = {
  broken: "Input/output error (os error 5)",
  full: "No space left on device (os error 28)",
};

/** `hook` gets the operation's name and its paths, and may throw in its place. What it does itself is not watched. */
export function beforeEachOperation(hook: (operation: string) => void): Disposable {
  const restorers: (() => void)[] = [];
  let isInHook = false;
  for (const [holder, names] of [[Deno, OF_DENO], [Deno.FsFile.prototype, OF_FILES]] as [any, string[]][]) {
    for (const name of names) {
      const real = holder[name];
      restorers.push(() => holder[name] = real);
      holder[name] = function (...args: unknown[]) {
        if (!isInHook) {
          isInHook = true;
          try {
            hook(
              [name, ...args.slice(0, /rename|link|copy/.test(name) ? 2 : 1).filter((arg) => typeof arg === "string")]
                .join(" "),
            );
          } finally {
            isInHook = false;
          }
        }
        return real.apply(this, args);
      };
    }
  }
  return { [Symbol.dispose]: () => restorers.forEach((restore) => restore()) };
}
