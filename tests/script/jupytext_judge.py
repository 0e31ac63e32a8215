"""The real jupytext, kept running: a JSON question on each line, and a JSON answer to each."""

import contextlib
import io
import json
import sys
import warnings

import jupytext
import nbformat
from jupytext.cli import jupytext as command

warnings.simplefilter("ignore")


def write(text, fmt):
    return jupytext.writes(nbformat.reads(text.lstrip("\ufeff"), as_version=4), fmt)


def read(text, fmt):
    notebook = jupytext.reads(text, fmt)
    cells = [{"type": cell.cell_type, "source": cell.source, "metadata": cell.metadata} for cell in notebook.cells]
    return {"cells": cells, "kernelspec": notebook.metadata.get("kernelspec")}


def run(*words):
    with contextlib.redirect_stdout(io.StringIO()):
        return command(list(words))


for line in sys.stdin:
    name, *arguments = json.loads(line)
    try:
        answer = {"value": {"write": write, "read": read, "run": run}[name](*arguments)}
    except Exception as error:
        answer = {"error": f"{type(error).__name__}: {error}"[:300]}
    print(json.dumps(answer), flush=True)
