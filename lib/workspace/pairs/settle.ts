/** Makes a notebook and its script agree, in favour of one of them. */
import { Content } from "../../base/content.ts";
import { asRefusal, NbEditError } from "../../base/error.ts";
import { argument, say, toolCall } from "../../base/words.ts";
import { encode } from "../../json/bytes.ts";
import { Draft } from "../../notebook/edit/draft.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import { writeScript } from "../../formats/percent/convert.ts";
import { plainCells } from "../../formats/percent/plain_cell.ts";
import type { Script } from "../../formats/percent/script.ts";
import { scriptTakingNotebook, takeScript } from "../../formats/percent/sides.ts";
import { FileChange } from "../../store/file_change.ts";
import { inTermsOf } from "../../store/history/shared_bytes.ts";
import { Snapshot } from "../../store/snapshot.ts";
import { counted } from "../../text/excerpts.ts";
import type { PairSide } from "../workspace.ts";
import { HOW_TO_COMPARE, howToWrite, isWritable, type Member, Pair, whyNotKept } from "./pair.ts";
import { changingScript, type PairPart, warnOfLosses } from "./follow.ts";
import type { Reader } from "../reader.ts";

export interface PairSettlement {
  /** What the notebook is to be. */
  readonly notebook: Notebook;
  readonly part: PairPart;
}

export async function settlePair(
  reader: Reader,
  path: string,
  notebook: Notebook,
  winner: PairSide,
): Promise<PairSettlement> {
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
  return winner === "script" ? scriptWins(pair, notebook) : await notebookWins(pair, notebook);
}

function scriptWins(pair: Pair, old: Notebook): PairSettlement {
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
  return { notebook, part: notebook === old ? {} : { order: pair.order({ isScriptAhead: true }) } };
}

async function notebookWins(pair: Pair, notebook: Notebook): Promise<PairSettlement> {
  const { reader, kept } = pair;
  const member = kept ??
    pair.members.find((each) => ["missing", "unreadable"].includes(each.state) && isWritable(each));
  if (!member) throw cannotUse(pair.members[0]!);
  const { text, losses } = kept
    ? await scriptTakingNotebook(kept.script, notebook)
    : await writeScript(plainCells(notebook), member.around);
  warnOfLosses(reader, losses);
  if (member.state === "missing") {
    const script = FileChange.creating(member.path, Content.of(encode(text)), reader.modeOfCopies);
    return { notebook, part: changingScript(pair.path, script) };
  }
  const old = kept?.snapshot ?? Snapshot.read(member.path);
  const script = FileChange.replacing(old, inTermsOf(old.bytes, encode(text)));
  return {
    notebook,
    part: script.isIdle ? { order: pair.order() } : { ...changingScript(pair.path, script), discardsWork: true },
  };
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
