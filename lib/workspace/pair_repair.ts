/** Makes a notebook and its script agree, in favour of one of them. */
import { asRefusal, NbEditError } from "../base/error.ts";
import { argument, say, toolCall } from "../base/words.ts";
import { encode } from "../json/bytes.ts";
import { type Change, diffNotebooks } from "../notebook/compare/diff.ts";
import { Draft } from "../notebook/edit/draft.ts";
import type { Notebook } from "../notebook/model/notebook.ts";
import { writeScript } from "../formats/percent/convert.ts";
import { plainCells } from "../formats/percent/plain_cell.ts";
import type { Script } from "../formats/percent/script.ts";
import { scriptTakingNotebook, takeScript } from "../formats/percent/sides.ts";
import { attempt } from "../store/files.ts";
import { inTermsOf } from "../store/shared_bytes.ts";
import { Snapshot } from "../store/snapshot.ts";
import { counted } from "../text/excerpts.ts";
import type { WriteRequest } from "./workspace.ts";
import type { PairSide } from "./workspace.ts";
import { saveNew } from "./new_file.ts";
import { HOW_TO_COMPARE, howToWrite, isWritable, type Member, Pair, whyNotKept } from "./pair.ts";
import { checkWritable, nameBeside, NO_PAIR, type PairStep, replaceScript, warnOfLosses } from "./pair_write.ts";
import type { Reader } from "./reading.ts";

export interface Settlement {
  /** What the notebook is to be. */
  readonly notebook: Notebook;
  readonly step: PairStep;
  /** What becomes of the script's cells, if they change. Set for a dry run. */
  readonly preview?: readonly Change[];
}

export async function settlePair(
  reader: Reader,
  args: WriteRequest,
  path: string,
  notebook: Notebook,
  winner: PairSide,
): Promise<Settlement> {
  const pair = await Pair.of(reader, path, notebook);
  if (!pair) {
    throw new NbEditError(
      "not_paired",
      `Neither the metadata of ${path} nor a jupytext config pairs it with a script.`,
      {
        remedy: say`${toolCall("export_notebook")} writes a script, and ${toolCall("create_notebook")} with ${
          argument("from_path")
        } reads one.`,
      },
    );
  }
  return winner === "script" ? scriptWins(pair, notebook) : await notebookWins(pair, args, notebook);
}

function scriptWins(pair: Pair, old: Notebook): Settlement {
  if (!pair.kept) throw cannotUse(pair.members[0]!);
  const { script, path } = pair.kept;
  if (["<<<<<<< ", ">>>>>>> "].every((marker) => script.file.texts.some((line) => line.startsWith(marker)))) {
    throw new NbEditError("conflict_markers", `${path} holds git's conflict markers.`, {
      remedy: say`Settle them in a text editor, or pass ${argument("pair", "notebook")}.`,
    });
  }
  const draft = takingScript(old, script);
  const notebook = draft.finish();
  const cleared = draft.outputsCleared.size;
  if (cleared > 0) pair.reader.warn(`The script's changes clear the outputs of ${counted(cleared, "cell")}.`);
  if (notebook === old) return { notebook, step: NO_PAIR };
  return { notebook, step: { fields: {}, finish: () => Promise.resolve(pair.keepOrder({ isScriptAhead: true })) } };
}

async function notebookWins(pair: Pair, args: WriteRequest, notebook: Notebook): Promise<Settlement> {
  const { reader, kept } = pair;
  const member = kept ??
    pair.members.find((each) => ["missing", "unreadable"].includes(each.state) && isWritable(each));
  if (!member) throw cannotUse(pair.members[0]!);
  const { text, losses } = kept
    ? await scriptTakingNotebook(kept.script, notebook)
    : await writeScript(plainCells(notebook), member.around);
  warnOfLosses(reader, losses);
  const fields = { paired: nameBeside(reader, args.path, pair.path, member.path) };
  if (member.state === "missing") {
    return { notebook, step: { fields, finish: () => saveNew(reader, member.path, encode(text)) } };
  }

  const old = kept?.snapshot ?? Snapshot.read(member.path);
  const companion = { old, content: inTermsOf(old.bytes, encode(text)) };
  if (companion.content.equals(old.bytes)) {
    return {
      notebook,
      step: { fields: {}, finish: () => Promise.resolve(pair.keepOrder()) },
    };
  }
  checkWritable(reader, old);
  const finish = (): Promise<void> => replaceScript(reader, companion, { backup: reader.call.settings.backup });
  let preview: readonly Change[] = [{ kind: "format", summary: `${fields.paired} is written anew` }];
  // A marker may hold metadata that no notebook can.
  if (args.dry_run && kept) {
    attempt(() =>
      preview = diffNotebooks(takingScript(notebook, kept.script).finish(), notebook, ["outputs", "counts"])
    );
  }
  return { notebook, step: { fields, companion, finish }, preview };
}

function takingScript(notebook: Notebook, script: Script): Draft {
  const draft = new Draft(notebook);
  try {
    takeScript(draft, script);
  } catch (error) {
    throw asRefusal(error).within("The notebook cannot take the script's content: ");
  }
  return draft;
}

function cannotUse(member: Member): NbEditError {
  const code = member.state === "unreadable"
    ? member.cause.code
    : ({ outside: "outside_root", missing: "not_found", foreign: "not_paired", kept: "not_paired" } as const)[
      member.state
    ];
  const remedy = member.state === "missing"
    ? howToWrite(member)
    : `Compare the two with ${HOW_TO_COMPARE}, and settle them with jupytext.`;
  return new NbEditError(code, whyNotKept(member), { remedy });
}
