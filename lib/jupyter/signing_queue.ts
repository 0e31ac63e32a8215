/** When a write is signed. That reads the whole notebook twice and syncs a database, so a server replies first. */
import type { Content } from "../base/content.ts";
import { jupyterFolders } from "./folders.ts";
import { TrustStore } from "./trust.ts";

/** Long enough for a client's next call to go first, and far shorter than a user takes to reload. */
const SIGNING_DELAY_MS = 25;

export interface WriteToSign {
  readonly path: string;
  readonly before: Uint8Array;
  readonly after: Content;
}

/** Writes of one notebook that follow each other wait as one, so no more than one notebook is kept in memory. */
let waiting: (WriteToSign & { readonly store: TrustStore }) | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Takes a version that is about to be written. If that write then fails, the signature does no harm. */
export function carryTrust(write: WriteToSign, { mayWait }: { readonly mayWait: boolean | undefined }): void {
  const store = TrustStore.in(jupyterFolders().data);
  if (!store) return;
  if (waiting?.path !== write.path || !waiting.after.equals(write.before)) signWaiting();
  waiting = { ...write, before: waiting?.before ?? write.before, store };
  clearTimeout(timer);
  // The timer keeps the process alive, so the last write is signed even if the client has gone.
  if (mayWait) timer = setTimeout(signWaiting, SIGNING_DELAY_MS);
  else signWaiting();
}

function signWaiting(): void {
  const write = waiting;
  waiting = undefined;
  write?.store.carryOver(write.before, write.after.joined());
}
