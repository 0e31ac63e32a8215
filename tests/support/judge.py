"""Answers for the real nbformat. Reads a JSON line [question, path], and answers with a JSON line."""

import json
import sys
import warnings

import nbformat

warnings.simplefilter("ignore")


def fault(path):
    """Why Jupyter rejects the file, or None."""
    try:
        with open(path, encoding="utf-8") as file:
            text = file.read()
        raw = json.loads(text)
        # nbformat mends missing and repeated ids without a word, so they are looked at first.
        if raw.get("nbformat") == 4 and raw["nbformat_minor"] >= 5:
            ids = [json.dumps(cell["id"]) for cell in raw["cells"]]
            if len(set(ids)) < len(ids):
                return "repeated id"
        nbformat.reader.reads(text)
        nbformat.validate(raw)
        return None
    except Exception as error:
        return f"{type(error).__name__}: {str(error)[:200]}"


def rewritten(path):
    return nbformat.writes(nbformat.read(path, as_version=4)) + "\n"


def converted(path):
    """The cells as version 4, or None if nbformat cannot read the file."""
    try:
        return nbformat.read(path, as_version=4).cells
    except Exception:
        return None


for line in sys.stdin:
    question, path = json.loads(line)
    print(json.dumps({"fault": fault, "rewritten": rewritten, "converted": converted}[question](path)), flush=True)
