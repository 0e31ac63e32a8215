/** Makes a notebook and its script agree, in favour of one of them. */
import { Content } from "../../base/content.ts";
import { asRefusal, NbEditError } from "../../base/error.ts";
import { argument, say, toolCall } from "../../base/words.ts";
import { decode, encode } from "../../json/bytes.ts";
import { Draft } from "../../notebook/edit/draft.ts";
import type { Notebook } from "../../notebook/model/notebook.ts";
import type { KeptText } from "../../formats/format.ts";
import { plainCells } from "../../formats/plain_cell.ts";
import { writerFor } from "../../formats/table.ts";
import { FileChange } from "../../store/file_change.ts";
import { inTermsOf } from "../../store/history/shared_bytes.ts";
import { Snapshot } from "../../store/snapshot.ts";
import { counted } from "../../text/excerpts.ts";
import type { Analysis } from "../analysis.ts";
import type { PairSide } from "../workspace.ts";
import { HOW_TO_COMPARE, howToWrite, type Member, Pair, whyNotKept } from "./pair.ts";
import { changingScript, type PairPart, warnOfLosses } from "./follow.ts";
import type { NotebookPaths } from "./twins.ts";
import type { Reader } from "../reader.ts";

/** By the state of a file of the pair that cannot be used. */
const ERROR_CODES = {
  outside: "outside_root",
  missing: "not_found",
  foreign: "not_paired",
  kept: "not_paired",
} as const;

export interface PairSettlement {
  /** What the notebook is to be. */
  readonly notebook: Notebook;
  readonly part: PairPart;
}

export async function settlePair(
  reader: Reader,
  paths: NotebookPaths,
  notebook: Notebook,
  winner: PairSide,
): Promise<PairSettlement> {
  const pair = await Pair.of(reader, paths, notebook);
  if (!pair) {
    throw new NbEditError(
      "not_paired",
      `Neither the metadata of ${paths.real} nor a jupytext config pairs it with a script.`,
      {
        remedy: say`${toolCall("export_notebook")} writes a script, and ${toolCall("create_notebook")} with ${
          argument("from_path")
        } reads one.`,
      },
    );
  }
  return winner === "script" ? await scriptWins(pair, notebook) : await notebookWins(pair, notebook);
}

async function scriptWins(pair: Pair, old: Notebook): Promise<PairSettlement> {
  if (!pair.kept) throw cannotUse(pair.members[0]!);
  const { script, path, snapshot } = pair.kept;
  const text = decode(snapshot.bytes);
  if (/^\ufeff?<{7} /m.test(text) && /^>{7} /m.test(text)) {
    throw new NbEditError("conflict_markers", `${path} holds git's conflict markers.`, {
      remedy: say`Settle them in a text editor, or pass ${argument("pair", "notebook")}.`,
    });
  }
  const draft = await takingScript(old, script, pair.reader.analysis);
  const notebook = draft.finish();
  const cleared = draft.outputsCleared.size;
  if (cleared > 0) pair.reader.warn(`The script's changes clear the outputs of ${counted(cleared, "cell")}.`);
  return { notebook, part: notebook === old ? {} : { order: pair.order({ isScriptAhead: true }) } };
}

async function notebookWins(pair: Pair, notebook: Notebook): Promise<PairSettlement> {
  const { reader, kept } = pair;
  const member = kept ??
    pair.members.find((each) => ["missing", "unreadable"].includes(each.state) && writerFor(each.around));
  if (!member) throw cannotUse(pair.members[0]!);
  const { text, losses } = kept
    ? await kept.script.takeNotebook(notebook)
    : await writerFor(member.around)!(plainCells(notebook), member.around);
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

async function takingScript(notebook: Notebook, script: KeptText, analysis: Analysis): Promise<Draft> {
  await analysis.analyzer.load();
  const draft = new Draft(notebook, { outputsSurvive: analysis.survivalIn(notebook) });
  try {
    script.giveTo(draft);
  } catch (error) {
    throw asRefusal(error).within("The notebook cannot take the script's content: ");
  }
  return draft;
}

function cannotUse(member: Member): NbEditError {
  const code = member.state === "unreadable" ? member.cause.code : ERROR_CODES[member.state];
  const remedy = member.state === "missing"
    ? howToWrite(member)
    : `Compare the two with ${HOW_TO_COMPARE}, and settle them with jupytext.`;
  return new NbEditError(code, whyNotKept(member), { remedy });
}
