"""Wraps every public function, so that no new one can escape the tests that must cover them all.

    wrap_api.py OUTPUT_STEM HEADER...

The header that it writes sends each call through a wrapper, which calls enter_api and leave_api. The source also
has a table of the functions that change a world, each with a call of it on null arguments.
"""
import re
import sys
from pathlib import Path

stem, *headers = sys.argv[1:]
text = re.sub(r"/\*.*?\*/", "", "".join(Path(h).read_text(encoding="utf-8") for h in headers), flags=re.S)
header, source, table = '#include "support/wrapped_api.h"\n', '#include "support/wrapped_api.h"\n', []
for result, name, listed in re.findall(r"^(?!typedef)([\w ]+[ *])(cairn_\w+)\(([^)]*)\);", text, re.M):
    parameters = [] if listed == "void" else [re.fullmatch(r"(.*?)(\w+)(\[\w*\])?", p.strip()).groups("") for p in listed.split(",")]
    changes = bool(parameters) and parameters[0][0] == "cairn_world *"
    call = f"{name}({', '.join(p[1] for p in parameters)})"
    header += f"{result}wrapped_{name}({listed});\n#define {name} wrapped_{name}\n"
    source += f"\n{result}wrapped_{name}({listed}) {{\n    enter_api({len(table) if changes else -1});\n"
    source += f"    {call};\n    leave_api();\n}}\n" if result == "void " else f"    {result}outcome = {call};\n    leave_api();\n    return outcome;\n}}\n"
    if changes:
        nulls = "".join(f", ({kind}{'*' * bool(array)}){{0}}" for kind, _, array in parameters[1:])
        body = f"return {name}(world{nulls});" if result == "cairn_status " else f"(void){name}(world{nulls}); return -1;"
        source += f"\nstatic cairn_status try_{name}(cairn_world *world) {{ {body} }}\n"
        table.append(f'{{"{name}", try_{name}}}')
source += f"\nconst Change changes[] = {{{', '.join(table)}, {{NULL, NULL}}}};\n"
Path(stem + ".h").write_text(header, encoding="utf-8")
Path(stem + ".c").write_text(source, encoding="utf-8")
