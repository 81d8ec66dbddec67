"""Reads the public headers as lists of declarations, each with the comment before it."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMMENT = re.compile(r"/\*.*?\*/", re.S)
SCAFFOLDING = re.compile(r"^#ifdef __cplusplus\n.*?^#endif\n|^#.*?\n", re.M | re.S)


@dataclass
class Declaration:
    comment: str
    text: str  # as written, with the comments within it
    starts_group: bool  # a blank line or a comment comes before it

    @property
    def code(self) -> str:
        """On one line, with no comments and no function's body."""
        code = " ".join(COMMENT.sub("", self.text).split())
        return re.sub(r"\) \{.*\}$", ");", code)

    @property
    def name(self) -> str:
        """Empty for an enumeration or a heading."""
        code = self.code
        found = re.search(r"(\w+)\(" if "{" not in code and "(" in code else r"(\w+);$", code)
        return found[1] if found else ""

    @property
    def is_function(self) -> bool:
        return "(" in self.code and not self.code.startswith(("typedef", "enum"))

    @property
    def members(self) -> list[str]:
        """A struct's fields, one by one, or an enumeration's constants."""
        inside = re.search(r"\{(.*)\}", self.code)
        if not inside:
            return []
        if self.code.startswith("enum"):
            return [constant.strip() for constant in inside[1].split(",")]
        fields: list[str] = []
        for line in filter(None, map(str.strip, inside[1].split(";"))):
            first, *others = [line] if "(" in line else line.split(", ")
            fields += [first] + [re.sub(r"\**\w+(\[.*\])?$", "", first) + other for other in others]
        return fields


@dataclass
class Header:
    name: str
    comment: str
    declarations: list[Declaration]


def prose(comment: str) -> str:
    return re.sub(r"^ \* ?", "", comment[2:-2].strip(), flags=re.M)


def end_of_declaration(text: str) -> int:
    """With any comment that follows on its last line."""
    bare, depth = COMMENT.sub(lambda comment: " " * len(comment[0]), text), 0
    for at, letter in enumerate(bare):
        depth += (letter == "{") - (letter == "}")
        if depth == 0 and (letter == ";" or bare.startswith("}\n", at)):
            return bare.index("\n", at)
    raise ValueError(f"a declaration has no end: {text[:60]}")


def read_header(path: Path) -> Header:
    opening, _, text = path.read_text(encoding="utf-8").partition("*/\n")
    text, declarations = SCAFFOLDING.sub("", text), []
    while text.strip():
        starts_group, text = text.startswith("\n\n"), text.lstrip()
        comment = COMMENT.match(text)
        text = text[comment.end() :] if comment else text
        end = 0 if text.startswith("\n\n") else end_of_declaration(text)
        said = prose(comment[0]) if comment else ""
        declarations.append(Declaration(said, text[:end].strip(), starts_group or bool(comment)))
        text = text[end:]
    return Header(path.name, prose(opening + "*/"), declarations)


def read_headers() -> list[Header]:
    paths = [*ROOT.glob("include/cairn/*.h"), *ROOT.glob("bindings/*/include/cairn/*.h")]
    return [read_header(path) for path in sorted(paths, key=lambda path: path.name)]


def lua_methods() -> dict[str, list[str]]:
    """By class. The module's own functions have the class `module`."""
    methods: dict[str, list[str]] = {}
    for path in sorted(ROOT.glob("bindings/lua/api/*.c")):
        for part in path.read_text(encoding="utf-8").split("#define CLASS ")[1:]:
            methods.setdefault(part.split()[0], []).extend(re.findall(r"\bMETHOD\((\w+),", part))
    return methods
