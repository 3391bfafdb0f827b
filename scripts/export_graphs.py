"""Export the built-in models' graphs into the package, after a change to a network's code or base.

python scripts/export_graphs.py [NAME ...]
"""

import sys
from importlib import import_module

from numhg.nn.hub import base_folder
from numhg.nn.runtime import GRAPHS
from numhg.nn.store import read_model
from numhg.ranker import RANKER
from numhg.verifier import VERIFIER
from numhg.writer import WRITER

for kind in (VERIFIER, RANKER, WRITER):
    store = import_module(f"numhg.{kind.name}.store")
    settings, _ = read_model(kind.built_in, kind.name, store.Settings, ())
    for graph in store.graphs(base_folder(settings.base, settings.revision), settings):
        if graph.name in (sys.argv[1:] or [graph.name]):
            exported = graph.export()
            for old in GRAPHS.glob(f"{graph.name}-*.onnx"):
                old.unlink()
            (GRAPHS / f"{graph.stem}.onnx").write_bytes(exported)
            print(f"{graph.stem}: {len(exported):,} bytes")
