#!/usr/bin/env python3
"""Checks the rules about what may include what. Prints each breach, and fails if there is one."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A layer includes only itself and those before it.
LAYERS = ["core", "broadphase", "collision", "dynamics", "gameplay", "soft", "assembly", "io"]

# Outside headers, and the only part of src that may include each.
CONFINED = {
    r"cglm/.*": "core/maths.h",
    r"pthread\.h|sched\.h|stdatomic\.h|threads\.h|unistd\.h|windows\.h|fenv\.h": "core/",
    r".*intrin\.h|arm_neon\.h|wasm_simd128\.h": "core/",
}


def includes(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if match := re.match(r'\s*#\s*include\s*["<](.*)[">]', line):
            yield number, match[1]


def breach(name: str, header: str) -> str | None:
    """Why the file `name`, from the project's root, may not include `header`."""
    top, _, rest = name.partition("/")
    layer = header.partition("/")[0]
    if top == "include":
        return "a public header includes an internal one" if layer in LAYERS else None
    if top != "src":
        return "only the public API may be used here" if layer in LAYERS else None
    if layer in LAYERS and LAYERS.index(layer) > LAYERS.index(rest.partition("/")[0]):
        return "that layer comes later"
    if rest.startswith("gameplay/") and layer in LAYERS and layer not in ("core", "gameplay"):
        return "gameplay is built on the public API"
    if ".." in header:
        return "a relative path hides the layer"
    for pattern, home in CONFINED.items():
        if re.fullmatch(pattern, header) and not rest.startswith(home):
            return f"only src/{home} may include it"
    return None


def main() -> int:
    count = 0
    for folder in ["include", "src", "bindings", "demos", "bench"]:
        for path in sorted((ROOT / folder).rglob("*.[ch]")):
            name = path.relative_to(ROOT).as_posix()
            for number, header in includes(path):
                if reason := breach(name, header):
                    print(f"{name}:{number}: {header}: {reason}")
                    count += 1
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main())
