/** Tools that edit a draft. A single edit is a batch of one, so both kinds end in `runEdits`. */
import { Draft } from "../notebook/edit/draft.ts";
import { counted } from "../text/excerpts.ts";
import type { Shape, ValuesOf } from "./schema.ts";
import {
  defineTool,
  type Fields,
  type Manual,
  type Outcome,
  type Reply,
  type Report,
  type Tool,
  type Workspace,
  type WriteArguments,
} from "./tool.ts";
import { writeReply } from "./view/write_reply.ts";

export function defineEdit<S extends Shape>(
  spec: Manual & { readonly args: S; readonly apply: (draft: Draft, args: ValuesOf<S>) => Report },
): Tool {
  const { apply, ...rest } = spec;
  const tool = defineTool({
    ...rest,
    run: (workspace, args) => runEdits(workspace, args, (draft) => [apply(draft, args)], ([fields]) => fields!),
  });
  return { ...tool, edit: { args: spec.args, apply: apply as NonNullable<Tool["edit"]>["apply"] } };
}

/** One read and one write, however many edits `apply` makes. `gather` makes the reply of what they report. */
export async function runEdits(
  workspace: Workspace,
  args: WriteArguments,
  apply: (draft: Draft) => Report[],
  gather: (results: Fields[]) => Fields,
): Promise<Reply> {
  let draft!: Draft;
  let reports!: Report[];
  const written = await workspace.write(args, (file) => {
    draft = new Draft(file.open());
    reports = apply(draft);
    return { before: draft.base, after: draft.finish() };
  });

  const positions = draft.positions();
  const outcome: Outcome = {
    most: (count) => workspace.most(count),
    placeOf(slot) {
      const index = positions[slot]!;
      return index < 0 ? { index: null, id: null } : { index, id: written.notebook.ids.idOf(index) };
    },
  };
  const results = reports.map((report) => report(outcome));
  const cleared = draft.outputsCleared.size;
  return writeReply(
    workspace,
    written,
    { ...gather(results.map(({ fields }) => fields)), ...(cleared > 0 && { outputs_cleared: cleared }) },
    [...cleared > 0 ? [`Cleared the outputs of ${counted(cleared, "cell")}.`] : [], ...results.map(({ text }) => text)],
    results.flatMap(({ note }) => note ?? []),
  );
}
