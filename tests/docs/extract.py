"""Writes each block of C in a page as a function, and a table of them that is named after the page."""
import re
import sys
from pathlib import Path

page = Path(sys.argv[1])
blocks = re.findall(r"```c\n(.*?)```", page.read_text(encoding="utf-8"), re.S)
source = '#include "docs/examples.h"\n\n#include <math.h>\n'
for i, block in enumerate(blocks):
    source += f"\nstatic void example_{i}(Props *props) {{\nTAKE_PROPS;\n{block}}}\n"
source += f"\nExample *const {page.stem}_examples[] = {{{''.join(f'example_{i}, ' for i in range(len(blocks)))}NULL}};\n"
Path(sys.argv[2]).write_text(source, encoding="utf-8")
