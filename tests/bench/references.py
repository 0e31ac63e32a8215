"""The two references of the benchmark. Reads "NAME PATH" lines, and answers each with the milliseconds it took.

Given a path, it makes one edit with nbformat and ends, as a script would.
"""

import hashlib
import os
import shutil
import sys
import time

import nbformat


def floor(path):
    with open(path, "rb") as file:
        content = file.read()
    hashlib.sha256(content).digest()
    with open(path + ".tmp", "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    os.replace(path + ".tmp", path)


def with_nbformat(path):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[len(notebook.cells) // 2].source = f"edited = {time.time()}"
    nbformat.validate(notebook)
    shutil.copyfile(path, path + ".bak")
    with open(path + ".tmp", "w", encoding="utf-8") as file:
        nbformat.write(notebook, file)
    os.replace(path + ".tmp", path)


if len(sys.argv) > 1:
    with_nbformat(sys.argv[1])
else:
    for line in sys.stdin:
        name, path = line.rstrip("\n").split(" ", 1)
        started = time.perf_counter()
        {"floor": floor, "nbformat": with_nbformat}[name](path)
        print((time.perf_counter() - started) * 1000, flush=True)
