/** The contents of committed files, as git stores them: no filter runs. */
import { Buffer } from "node:buffer";
import { NbEditError } from "../base/error.ts";
import type { CommittedFile } from "./commits.ts";
import { gitFailure, runGit } from "./run.ts";

const NEWLINE = 0x0a;
const SHA1_DIGITS = 40;

/** One git for each repository, however many files there are. */
export async function readBlobs(files: readonly CommittedFile[]): Promise<Map<CommittedFile, Uint8Array>> {
  const contents = new Map<CommittedFile, Uint8Array>();
  for (const [folder, group] of Map.groupBy(files, ({ commit }) => commit.top)) {
    const stdin = group.map(({ blob }) => blob + "\n").join("");
    const result = await runGit(["cat-file", "--batch"], { folder, stdin });
    let at = 0;
    for (const file of group) {
      const start = result.stdout.indexOf(NEWLINE, at) + 1;
      const [, type, size] = new TextDecoder().decode(result.stdout.subarray(at, start)).split(" ");
      if (type !== "blob") throw missingBlob(file, result.code === 0 ? "" : gitFailure(result, folder).message);
      const end = start + Number(size);
      contents.set(file, result.stdout.slice(start, end));
      at = end + 1;
    }
  }
  return contents;
}

/** Whether git would store these bytes as that file's content. It saves reading a file that has not changed. */
export async function hasContent({ blob }: CommittedFile, bytes: Uint8Array): Promise<boolean> {
  const object = Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]);
  const digest = await crypto.subtle.digest(blob.length === SHA1_DIGITS ? "SHA-1" : "SHA-256", object);
  return Buffer.from(digest).toString("hex") === blob;
}

function missingBlob({ path, commit }: CommittedFile, cause: string): NbEditError {
  return new NbEditError("git_failed", `This clone lacks the content of ${path} at ${commit.id}. ${cause}`.trim(), {
    remedy: "nb-edit never goes online. In a partial clone, git show of that version fetches it.",
  });
}
