/** Preloaded into the program: kills it just before it first renames something to the name in DIE_AT. */
const rename = Deno.renameSync;
Deno.renameSync = (from, to) => {
  if (String(to).endsWith(Deno.env.get("DIE_AT")!)) Deno.kill(Deno.pid, "SIGKILL");
  rename(from, to);
};
