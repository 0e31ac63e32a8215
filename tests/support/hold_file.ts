/** On Windows, holds a file open until standard input ends. Deno's own `open` always shares a file with others. */
const [path, sharing] = Deno.args;
const GENERIC_READ = 0x80000000;
const OPEN_EXISTING = 3;

const { symbols } = Deno.dlopen("kernel32.dll", {
  CreateFileW: { parameters: ["buffer", "u32", "u32", "pointer", "u32", "u32", "pointer"], result: "i64" },
});
const name = Uint16Array.from((path + "\0").split(""), (unit) => unit.charCodeAt(0));
const handle = symbols.CreateFileW(name, GENERIC_READ, Number(sharing), null, OPEN_EXISTING, 0, null);
console.log(handle === -1n ? "failed" : "held");
await Deno.stdin.readable.pipeTo(new WritableStream());
