"""Writes docs/reference from the public headers and the Lua module's lists of methods.

    write_reference.py [--check]    with --check it writes nothing, and fails if a page is out of date
"""

import re
import sys

from headers import ROOT, Declaration, Header, lua_methods, read_headers

FOLDER = ROOT / "docs/reference"
NOTICE = "<!-- Written by `./dev api`. Change the source, not this. -->\n\n"


def markdown(comment: str, pages: set[str]) -> str:
    """Outside code, it links other pages and escapes what Markdown would take for its own."""

    def link(found: re.Match[str]) -> str:
        target = f"../{found[1]}" if found[1] else found[0].removesuffix(".h") + ".md"
        return f"[{found[0]}]({target})" if found[1] or found[0] in pages else found[0]

    parts = re.split(r"(`[^`]*`|^    .*)", comment, flags=re.M)
    parts[::2] = [re.sub(r"docs/([\w-]+\.md)|\w+\.h\b", link, re.sub(r"[*<]", r"\\\g<0>", part)) for part in parts[::2]]
    return "".join(parts)


def groups_in(header: Header) -> list[list[Declaration]]:
    groups: list[list[Declaration]] = []
    for declaration in header.declarations:
        if declaration.starts_group or not groups:
            groups.append([])
        groups[-1].append(declaration)
    return groups


def page_of(header: Header, pages: set[str]) -> str:
    parts = [f"# cairn/{header.name}", markdown(header.comment, pages)]
    for group in groups_in(header):
        names = ", ".join(declaration.name for declaration in group if declaration.name)
        code = "\n".join(each.code if each.code.startswith("static") else each.text for each in group)
        comment = re.sub(r"^-+ ([^.;\n]*)[.;]?\s*(\w?)", lambda it: f"## {it[1]}\n\n{it[2].upper()}", group[0].comment)
        parts += [names and f"### {names}", markdown(comment.strip(), pages), code and f"```h\n{code}\n```"]
    return "\n\n".join(filter(None, parts)) + "\n"


def index_of(headers: list[Header]) -> str:
    text = "# API reference\n\n| Header | Subject |\n| --- | --- |\n"
    for header in headers:
        subject = re.split(r"[.;:]\s", " ".join(header.comment.split()) + " ")[0]
        text += f"| [{header.name}]({header.name.removesuffix('.h')}.md) | {subject} |\n"
    text += "\n## Lua\n\n[The Lua page](../lua.md) says how these follow from the headers.\n\n| Of | Functions |\n| --- | --- |\n"
    for owner, names in sorted(lua_methods().items()):
        text += f"| {owner} | {', '.join(f'`{name}`' for name in sorted(names))} |\n"
    return text


def main() -> int:
    headers = read_headers()
    names = {header.name for header in headers}
    pages = {header.name.removesuffix(".h") + ".md": page_of(header, names) for header in headers}
    pages["README.md"] = index_of(headers)
    stale = [name for name, text in pages.items()
             if not (FOLDER / name).exists() or (FOLDER / name).read_text(encoding="utf-8") != NOTICE + text]
    if sys.argv[1:] == ["--check"]:
        for name in stale:
            print(f"docs/reference/{name} is out of date: run `./dev api`", file=sys.stderr)
        return 1 if stale else 0
    FOLDER.mkdir(exist_ok=True)
    for name in stale:
        (FOLDER / name).write_text(NOTICE + pages[name], encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
