"""Writes each block of C in a page as a function, and a table of them."""
import re
import sys
from pathlib import Path

blocks = re.findall(r"```c\n(.*?)```", Path(sys.argv[1]).read_text(encoding="utf-8"), re.S)
source = '#include "docs/examples.h"\n\n#include <math.h>\n'
for i, block in enumerate(blocks):
    source += f"\nstatic void example_{i}(cairn_world *world, cairn_body a, cairn_body b, cairn_body carrier) {{\n{block}}}\n"
source += f"\nExample *const examples[] = {{{''.join(f'example_{i}, ' for i in range(len(blocks)))}NULL}};\n"
Path(sys.argv[2]).write_text(source, encoding="utf-8")
