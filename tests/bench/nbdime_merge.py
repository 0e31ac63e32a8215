"""Reads the folder of a merge from each line, and answers with the milliseconds that nbdime took, without its start."""

import contextlib
import logging
import sys
import time
import warnings

import nbformat
from nbdime.merging.notebooks import merge_notebooks

logging.disable(logging.CRITICAL)
warnings.simplefilter("ignore")

for line in sys.stdin:
    folder = line.rstrip("\n")
    started = time.perf_counter()
    versions = [nbformat.read(f"{folder}/{name}.ipynb", as_version=4) for name in ("base", "ours", "theirs")]
    # It fails on some real merges. The time until then counts, which is in its favour.
    with contextlib.suppress(Exception):
        merged, _ = merge_notebooks(*versions)
        nbformat.writes(merged)
    print((time.perf_counter() - started) * 1000, flush=True)
