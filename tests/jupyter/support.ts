import { join } from "node:path";
import { LineProcess } from "../support/line_process.ts";
import { PYTHON, ROOT } from "../support/places.ts";
import { NAME, type Sandbox } from "../support/sandbox.ts";

/** Gives the sandbox's subprocesses Jupyter folders of their own, and returns the one for data. */
export function ownJupyterFolder(box: Sandbox): string {
  const data = join(box.home, "jupyter");
  Deno.mkdirSync(join(data, "runtime"), { recursive: true });
  Object.assign(box.env, { JUPYTER_DATA_DIR: data, JUPYTER_RUNTIME_DIR: join(data, "runtime") });
  return data;
}

/** The real nbformat.sign, with the sandbox's own key and database. */
export class Notary extends LineProcess {
  readonly folder: string;

  constructor(readonly box: Sandbox) {
    const folder = ownJupyterFolder(box);
    super([PYTHON!, join(ROOT, "tests", "jupyter", "notary.py")], { env: box.env });
    this.folder = folder;
  }

  tell(question: "signature" | "sign" | "trusted", name = NAME) {
    return this.ask(JSON.stringify([question, this.box.path(name)]));
  }
}
