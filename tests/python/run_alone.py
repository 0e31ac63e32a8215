"""Runs chosen cells in a new IPython and an empty folder. Reads a JSON line of sources, and answers with a JSON line:
for each cell, a digest of what it prints, shows and draws, or null if it fails or takes too long."""

import contextlib
import hashlib
import io
import json
import os
import re
import signal
import sys
import tempfile
import warnings

os.environ.update(MPLBACKEND="Agg", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

# Each run is a fork, so these are loaded once. No cell sees their names.
import matplotlib.pyplot as plt
import numpy
import pandas, scipy.stats, sklearn.ensemble, sympy
from IPython.core.interactiveshell import InteractiveShell

MOST_SECONDS = 5


def digest_of(shell, source):
    text = io.StringIO()
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
    with contextlib.redirect_stdout(text), contextlib.redirect_stderr(io.StringIO()):
        succeeded = shell.run_cell(source).success
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    shown = re.sub(r"Out\[\d+\]|0x[0-9a-f]+", "", text.getvalue()).encode()
    for figure in map(plt.figure, plt.get_fignums()):
        pixels = io.BytesIO()
        try:
            figure.savefig(pixels, format="raw", dpi=25)
        except (ValueError, RuntimeError):
            succeeded = False
        shown += pixels.getvalue()
    plt.close("all")
    return hashlib.sha256(shown).hexdigest() if succeeded else None


def run(sources):
    warnings.simplefilter("ignore")
    numpy.random.seed()
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["IPYTHONDIR"] = folder
        shell = InteractiveShell.instance()
        shell.enable_gui = lambda gui=None: None
        return [digest_of(shell, source) for source in sources]


for line in sys.stdin:
    if os.fork() == 0:
        # A cell's subprocess must not write into the answers.
        answers = os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        print(json.dumps(run(json.loads(line))), file=answers, flush=True)
        os._exit(0)
    if os.wait()[1] != 0:
        sys.exit("A run crashed.")
