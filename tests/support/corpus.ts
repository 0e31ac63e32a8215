import { readdirSync } from "node:fs";
import { join } from "node:path";
import { LineProcess } from "./line_process.ts";
import { CORPUS, PYTHON, ROOT } from "./places.ts";

/** The real notebooks of one major version. */
export function realNotebooks(major: number): { name: string; text: string }[] {
  const names = (readdirSync(CORPUS!, { recursive: true }) as string[])
    .filter((name) => name.endsWith(".ipynb") && !name.startsWith("broken")).sort();
  return names.map((name) => ({ name, text: realNotebook(name) }))
    .filter(({ text }) => Number(JSON.parse(text.replace(/^\ufeff/, "")).nbformat) === major);
}

export function realNotebook(name: string): string {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(join(CORPUS!, name)));
}

/** The real nbformat. */
export class Judge extends LineProcess {
  constructor() {
    super([PYTHON!, join(ROOT, "tests", "support", "judge.py")]);
  }

  tell(question: "fault" | "rewritten" | "converted", path: string) {
    return this.ask(JSON.stringify([question, path]));
  }
}

/** Runs `test` on each, and names the one that fails. */
export async function forEach<T extends { name: string }>(items: T[], test: (item: T) => Promise<void>) {
  if (items.length === 0) throw new Error("Nothing to test.");
  for (const item of items) {
    await test(item).catch((error) => {
      error.message = `${item.name}: ${error.message}`;
      throw error;
    });
  }
}
