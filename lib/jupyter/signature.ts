/** The signature by which Jupyter knows a notebook that its user trusts, as `nbformat.sign` works it out. */
import { compareKeys, spellNumber } from "../json/scalars.ts";
import type { Json } from "../json/value.ts";

/** Text goes to the hash in pieces of about this length, since each call has a cost of its own. */
const PIECE_LENGTH = 2 ** 16;
const PYTHON_WORDS: Record<string, string> = {
  "true": "True",
  "false": "False",
  "null": "None",
  "NaN": "nan",
  "Infinity": "inf",
  "-Infinity": "-inf",
};

/** An HMAC of every key and value, with nothing between them. So it does not matter how text is cut into lines. */
export function signatureOf(root: Json, secret: Uint8Array): string {
  const hmac = globalThis.process.getBuiltinModule("node:crypto").createHmac("sha256", secret);
  let pending = "";
  const add = (value: Json): void => {
    if (value.kind === "list") value.transient().items.forEach(add);
    else if (value.kind === "object") {
      for (const [key, member] of [...value.transient().members].sort(([a], [b]) => compareKeys(a, b))) {
        pending += key;
        add(member);
      }
    } else pending += value.text ?? asPythonPrints(value.literal!);
    if (pending.length < PIECE_LENGTH) return;
    hmac.update(pending);
    pending = "";
  };
  add(withoutTransientKeys(root));
  return hmac.update(pending).digest("hex");
}

/** nbformat drops these as it reads a file. */
function withoutTransientKeys(root: Json): Json {
  const cells = root.get("cells")?.map((cell) => withoutMetadata(cell, cell.peek("metadata"), "trusted"));
  const rest = withoutMetadata(root, root.get("metadata"), "signature", "orig_nbformat", "orig_nbformat_minor");
  return cells ? rest.with("cells", cells) : rest;
}

function withoutMetadata(holder: Json, metadata: Json | undefined, ...keys: string[]): Json {
  const rest = metadata?.kind === "object" ? metadata.without(...keys) : metadata;
  return rest === metadata ? holder : holder.with("metadata", rest);
}

function asPythonPrints(literal: string): string {
  if (/^-?\d+$/.test(literal)) return String(BigInt(literal));
  const number = Number(literal);
  const spelt = Object.is(number, -0) ? "-0" : spellNumber(number);
  return PYTHON_WORDS[literal] ?? PYTHON_WORDS[spelt] ?? (/[.e]/.test(spelt) ? spelt : `${spelt}.0`);
}
