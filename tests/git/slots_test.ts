import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../support/places.ts";
import { Sandbox } from "../support/sandbox.ts";

// In a process of its own, since test files share one state folder.
Deno.test("past their limit, the slots that were written longest ago go", () => {
  using box = new Sandbox();
  box.write(
    `import { readSlot, slotsOf, trimSlots, writeSlot } from "${
      pathToFileURL(join(ROOT, "lib/store/stripped_copies.ts"))
    }";
     const names = ["oldest", "older", "newest"];
     for (const [age, name] of names.entries()) {
       writeSlot(name, [new Uint8Array(10)]);
       Deno.utimeSync(slotsOf(name)[0], age + 1, age + 1);
     }
     for (const limit of [30, 25, 5]) {
       trimSlots(limit);
       console.log(names.filter(readSlot).join());
     }`,
    "trim.js",
  );
  const { stdout, stderr } = box.cli(["run", "-A", "--config", join(ROOT, "deno.json"), "trim.js"], "", [
    Deno.execPath(),
  ]);
  assert.equal(stdout, "oldest,older,newest\nolder,newest\nnewest\n", stderr);
});
