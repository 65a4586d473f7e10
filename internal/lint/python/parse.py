"""Turn Python source into syntax trees for disclosegen lint. Nothing is imported or run.

Reads a JSON list of base64 sources on standard input, and writes one JSON line for each.
"""

from __future__ import annotations

import ast
import base64
import gc
import io
import json
import sys
import tokenize
import warnings
from importlib.util import decode_source

MAX_DEPTH = 400
OPERATORS = (ast.operator, ast.boolop, ast.unaryop, ast.cmpop)
SKIPPED_FIELDS = {
    "ctx",
    "returns",
    "kind",
    "type_comment",
    "type_ignores",
    "type_params",
}


def tree(node: object, role: str, depth: int) -> dict[str, object]:
    """Describe a node by its kind, its role in its parent, its place, its text and its children."""
    if depth > MAX_DEPTH:
        raise RecursionError
    if not isinstance(node, ast.AST):  # a name in `global`, or the missing key of `**`
        return {"k": "Word", "r": role, "t": node or ""}
    out: dict[str, object] = {"k": type(node).__name__, "r": role}
    if isinstance(node, (ast.stmt, ast.expr, ast.arg)):
        out["l"], out["c"] = node.lineno, node.col_offset + 1
    if isinstance(node, ast.Constant):
        is_text = isinstance(node.value, str)
        out["k"], out["t"] = "Str" if is_text else "Constant", str(node.value)
        return out
    children = []
    for field in node._fields:
        value = getattr(node, field, None)
        if value is None or field in SKIPPED_FIELDS:
            continue
        if isinstance(value, list):
            children += [tree(item, field, depth + 1) for item in value]
        elif isinstance(value, OPERATORS):
            out["t"] = type(value).__name__
        elif isinstance(value, ast.AST) or field == "asname":
            children.append(tree(value, field, depth + 1))
        elif isinstance(value, str):
            out["t"] = value
    if isinstance(node, ast.ImportFrom):
        out["t"] = "." * node.level + (node.module or "")
    if children:
        out["n"] = children
    return out


def comments(source: str) -> list[dict[str, object]]:
    """List the comments that mention disclosegen."""
    if "disclosegen" not in source:
        return []
    return [
        {"l": token.start[0], "c": token.start[1] + 1, "t": token.string}
        for token in tokenize.generate_tokens(io.StringIO(source).readline)
        if token.type == tokenize.COMMENT and "disclosegen" in token.string
    ]


def failure(message: str, line: int | None = 1, column: int | None = 1) -> dict[str, object]:
    return {"error": {"t": message, "l": line or 1, "c": column or 1}}


def describe(data: bytes) -> dict[str, object]:
    try:
        source = decode_source(data)
        return {"tree": tree(ast.parse(source), "", 0), "comments": comments(source)}
    except SyntaxError as error:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        return failure(f"Python {version} says: {error.msg}", error.lineno, error.offset)
    except (RecursionError, MemoryError):
        return failure(f"it is nested more than {MAX_DEPTH} deep")
    except (ValueError, LookupError, tokenize.TokenError) as error:
        return failure(str(error))


def main() -> None:
    gc.disable()  # trees have no cycles, and looking for them is slow
    sys.setrecursionlimit(MAX_DEPTH * 5)
    warnings.simplefilter("ignore")
    for encoded in json.load(sys.stdin):
        print(json.dumps(describe(base64.b64decode(encoded or "")), separators=(",", ":")))


if __name__ == "__main__":
    main()
