/** When a write is signed. That reads the whole notebook twice and syncs a database, so a server replies first. */
import type { Content } from "../base/content.ts";
import { jupyterFolders } from "./folders.ts";
import { TrustStore } from "./trust.ts";

export interface WriteToSign {
  readonly path: string;
  readonly before: Uint8Array;
  readonly after: Content;
}

/** Writes of one notebook that follow each other wait as one, so no more than one notebook is kept in memory. */
let waiting: (WriteToSign & { readonly store: TrustStore }) | undefined;

/** Takes a version that is about to be written. If that write then fails, the signature does no harm. */
export function carryTrust(write: WriteToSign, { mayWait }: { readonly mayWait: boolean | undefined }): void {
  const store = TrustStore.in(jupyterFolders().data);
  if (!store) return;
  if (waiting?.path !== write.path || !waiting.after.equals(write.before)) signWaiting();
  waiting = { ...write, before: waiting?.before ?? write.before, store };
  if (!mayWait) signWaiting();
}

/** While a write waits to be signed, its bytes are still needed. */
export function isWaitingToSign(): boolean {
  return waiting !== undefined;
}

/** A server calls this once it is idle. */
export function signWaiting(): void {
  const write = waiting;
  waiting = undefined;
  write?.store.carryOver(write.before, write.after.joined());
}
