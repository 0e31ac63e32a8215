"""The real nbformat.sign. Reads a JSON line [question, path], and answers with a JSON line."""

import json
import os
import sys
import warnings

import nbformat
from nbformat.sign import NotebookNotary

warnings.simplefilter("ignore")
notary = NotebookNotary(data_dir=os.environ["JUPYTER_DATA_DIR"])


def signature(path):
    """None if Jupyter cannot sign the file, or gives it other random ids at each reading."""
    try:
        first, second = (notary.compute_signature(nbformat.read(path, as_version=4)) for _ in range(2))
    except Exception:
        return None
    return first if first == second else None


QUESTIONS = {
    "signature": signature,
    "sign": lambda path: notary.sign(nbformat.read(path, as_version=4)),
    "trusted": lambda path: notary.check_signature(nbformat.read(path, as_version=4)),
}

for line in sys.stdin:
    question, path = json.loads(line)
    print(json.dumps(QUESTIONS[question](path)), flush=True)
