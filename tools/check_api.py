"""Holds the public API to its listing, api.txt: nothing in that may be removed or changed.

    check_api.py          fails if the two differ
    check_api.py --add    adds what is new to the listing
"""

import re
import sys
from collections.abc import Iterator

from headers import ROOT, Declaration, lua_methods, read_headers

LISTING = ROOT / "api.txt"


def without_parameter_names(code: str) -> str:
    return re.sub(r"(?<=[\w*]) ?(?<=[ *])\w+(?=(\[\w*\])*(, |\);?$))", "", code) if "(" in code else code


def lines_of(declaration: Declaration) -> list[str]:
    if declaration.code.startswith("enum"):
        return declaration.members
    if declaration.members:  # a field's place matters to an initializer
        return [f"{declaration.name}[{i}] {without_parameter_names(field)}" for i, field in enumerate(declaration.members)]
    return [without_parameter_names(declaration.code)] if declaration.code else []


def present_api() -> Iterator[str]:
    for header in read_headers():
        yield f"#include <cairn/{header.name}>"
        for declaration in header.declarations:
            yield from lines_of(declaration)
    for owner, names in lua_methods().items():
        yield from (f"lua {owner}.{name}" for name in names)
    options = re.sub(r"//.*", "", (ROOT / "demos/program/main.c").read_text(encoding="utf-8"))
    yield from (f"program {option}" for option in sorted(set(re.findall(r"--[a-z][a-z-]+", options))))


def main() -> int:
    present = list(present_api())
    listed = LISTING.read_text(encoding="utf-8").splitlines()
    gone, new = sorted(set(listed) - set(present)), sorted(set(present) - set(listed))
    for line in gone:
        print(f"removed or changed, which would break programs: {line}", file=sys.stderr)
    if not gone and sys.argv[1:] == ["--add"]:
        LISTING.write_text("".join(line + "\n" for line in present), encoding="utf-8")
        return 0
    for line in new:
        print(f"not yet in api.txt, to which `./dev api` adds it: {line}", file=sys.stderr)
    return 1 if gone or new else 0


if __name__ == "__main__":
    sys.exit(main())
