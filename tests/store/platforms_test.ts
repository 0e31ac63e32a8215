/** The parts that differ between systems, as pure functions, so that each system's rules are tested on all. */
import assert from "node:assert/strict";
import { retryWhileBusy } from "../../lib/store/busy.ts";
import { isInside, toNativePath } from "../../lib/store/paths.ts";
import { usualStateFolder } from "../../lib/store/state_folder.ts";
import { IS_WINDOWS } from "../support/places.ts";

const envOf = (variables: Record<string, string>) => (name: string) => variables[name];

Deno.test("the forms in which clients send a path", () => {
  const windows = { windows: true, env: envOf({ USERPROFILE: "C:\\Users\\u" }) };
  const posix = { windows: false, env: envOf({ HOME: "/home/u" }) };
  for (
    const [given, platform, native] of [
      ["/c%3A/My%20Work/a.ipynb", windows, "c:/My Work/a.ipynb"],
      ["/C:/100%/a.ipynb", windows, "C:/100%/a.ipynb"],
      ["file:///c%3A/My%20Work/a.ipynb", windows, "c:\\My Work\\a.ipynb"],
      ["file://server/share/a.ipynb", windows, "\\\\server\\share\\a.ipynb"],
      ["~\\a.ipynb", windows, "C:\\Users\\u\\a.ipynb"],
      ["~/a.ipynb", posix, "/home/u/a.ipynb"],
      ["~a%20.ipynb", posix, "~a%20.ipynb"],
      ["file:///tmp/%E6%95%B0.ipynb", posix, "/tmp/数.ipynb"],
    ] as const
  ) {
    // The runtime converts a URI, by the rules of the system that it is on.
    if (given.startsWith("file:") && platform.windows !== IS_WINDOWS) continue;
    assert.equal(toNativePath(given, platform), native);
  }
});

Deno.test("what is inside a root: drives, case and shares", () => {
  for (
    const [root, path, windows, inside] of [
      ["C:\\Work", "c:\\work\\a.ipynb", true, true],
      ["C:\\Work", "D:\\Work\\a.ipynb", true, false],
      ["C:\\Work", "C:\\Workshop\\a.ipynb", true, false],
      ["\\\\server\\share", "\\\\server\\share\\x\\a.ipynb", true, true],
      ["\\\\server\\share", "\\\\server\\other\\a.ipynb", true, false],
      ["\\\\server\\share", "\\\\other\\share\\a.ipynb", true, false],
      ["/work", "/Work/a.ipynb", false, false],
      ["/work", "/work/..a.ipynb", false, true],
    ] as const
  ) assert.equal(isInside(root, path, windows), inside, path);
});

Deno.test("each system's state folder", () => {
  assert.equal(usualStateFolder("windows", envOf({ LOCALAPPDATA: "C:\\L" })), "C:\\L\\nb-edit");
  assert.equal(usualStateFolder("darwin", envOf({ HOME: "/u" })), "/u/Library/Application Support/nb-edit");
  assert.equal(usualStateFolder("linux", envOf({ HOME: "/u" })), "/u/.local/state/nb-edit");
  assert.equal(usualStateFolder("linux", envOf({ HOME: "/u", XDG_STATE_HOME: "/s" })), "/s/nb-edit");
  assert.equal(usualStateFolder("linux", envOf({})), undefined);
});

Deno.test("a rename is tried again while the file is busy, and not for another fault", async () => {
  const faults = [
    new Deno.errors.PermissionDenied(),
    new Error("in use (os error 32)"),
    new Deno.errors.NotFound(),
    new Error(),
  ];
  const step = () => {
    throw faults.shift();
  };
  await assert.rejects(retryWhileBusy(step, 60_000), Deno.errors.NotFound);
  assert.equal(faults.length, 1);
});
