"""A new function or field in the headers must join the Lua module, or be listed here as left out."""

import re
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "tools"))
from headers import read_headers  # noqa: E402

SOURCE = "".join(path.read_text() for path in ROOT.glob("bindings/lua/**/*.[ch]"))
FOR_C_ALONE = ("broad_phase.h", "cglm.h", "coupling.h", "module.h", "nearby.h")
OTHER_FUNCTIONS = r"callbacks|pair_finder|dispatch|custom|render_matrices|cairn_query_|(rope|cloth)_defaults"
OTHER_FIELDS = r"cookie|allocator|context|jobs|side_files|make_shape|found|^hit\.material|^difference\.values|^scene_|^drawer\.(line|point|shape|soft)"


class Coverage(unittest.TestCase):
    declarations = [each for header in read_headers() if header.name not in FOR_C_ALONE for each in header.declarations]

    def test_every_function_is_called(self):
        wanted = {each.name for each in self.declarations if each.is_function and not re.search(OTHER_FUNCTIONS, each.name)}
        self.assertGreater(len(wanted), 250)
        self.assertEqual(wanted - set(re.findall(r"\w+", SOURCE)), set())

    def test_every_field_of_a_described_struct_is_described(self):
        described = {f"{owner}.{word}" for owner, rest in re.findall(r"FIELD\((\w+),([^)]*)\)", SOURCE)
                     for word in re.findall(r"\w+", rest)}
        owners, wanted = {name.split(".")[0] for name in described}, set()
        for each in self.declarations:
            for member in each.members if (owner := each.name.removeprefix("cairn_")) in owners else []:
                found = re.search(r"\(\*(\w+)|(\w+)(\[.*)?$", member)
                wanted.add(f"{owner}.{found[1] or found[2]}")
        self.assertGreater(len(wanted), 500)
        self.assertEqual({name for name in wanted - described if not re.search(OTHER_FIELDS, name)}, set())


if __name__ == "__main__":
    unittest.main()
