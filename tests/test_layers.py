import ast
from pathlib import Path

import numhg

ROOT = Path(numhg.__file__).parent
LAYERS = """errors quantities derive verify data prompts batch models jobs evaluation training
experiment web cli""".split()


def test_imports_point_downwards():
    upward = []
    for path in ROOT.rglob("*.py"):
        layer = path.relative_to(ROOT).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) if layer in LAYERS else ():
            parts = node.module.split(".") if isinstance(node, ast.ImportFrom) else []
            if parts[:1] == ["numhg"] and LAYERS.index(parts[1]) > LAYERS.index(layer):
                upward.append(f"{path.name} imports {node.module}")
    assert not upward
