"""Reads the version 1 files by the definitions in docs/save-format.md, so that the page is complete and true."""

import re
import struct
import unittest
import zlib
from pathlib import Path
from types import SimpleNamespace

HERE = Path(__file__).parent
CODES = {"flag": "B", "u8": "B", "u16": "H", "u32": "I", "u64": "Q", "f32": "f", "f64": "d"}
NONE = 0xFFFFFFFF


def definitions():
    page = (HERE.parents[1] / "docs/save-format.md").read_text(encoding="utf-8")
    records = {}
    for line in "".join(re.findall(r"```text\n(.*?)```", page, re.S)).splitlines():
        line = line.split("#")[0].rstrip()
        if line.endswith(":"):
            fields = records[line[:-1]] = []
        else:
            fields.append(re.fullmatch(r" +(\w+)(?: +(\w+)(?:\[(.*)\])?)??(?: if (.*))?", line).groups())
    return records


class Reader:
    def __init__(self, data):
        self.data, self.at, self.records, self.met = data, 0, definitions(), set()

    def read(self, kind, outer):
        if kind in CODES:
            self.at += struct.calcsize(CODES[kind])
            return struct.unpack_from("<" + CODES[kind], self.data, self.at - struct.calcsize(CODES[kind]))[0]
        own = {}
        self.met.add(kind)
        for name, inner, count, condition in self.records[kind]:
            known = {**outer, **own}
            if condition and not eval(condition, known):
                continue
            if name == "stop":
                break
            if count == "...":
                own[name] = list(iter(lambda: self.read(inner, known), NONE))
            elif count:
                own[name] = [self.read(inner, {**known, "index": i}) for i in range(eval(count, known))]
            else:
                own[name] = self.read(inner, known)
        return SimpleNamespace(**own)


class Format(unittest.TestCase):
    def read(self, name, content):
        data = (HERE / name).read_bytes()
        signature, version, kind, _, lasting, cache = struct.unpack_from("<8sIIQII", data)
        self.assertEqual((signature, version, kind, len(data)), (b"\x89CAIRN\r\n", 1, content, 36 + lasting + cache))
        self.assertEqual(zlib.crc32(data[:-4]), int.from_bytes(data[-4:], "little"))
        reader = Reader(data[32:32 + lasting])
        record = reader.read("world" if content == 1 else "shape", {"used": lambda slots: sum(s.generation % 2 for s in slots)})
        self.assertEqual(reader.at, lasting)
        return record, reader

    def test_a_world_has_every_record_where_the_page_says(self):
        world, reader = self.read("world-1.cairn", 1)
        self.assertEqual(reader.met, set(reader.records))
        self.assertEqual((world.settings.id, world.settings.steps, world.settings.step_length), (7, 106, 1 / 60))
        self.assertEqual((world.bodies[0].pose.position, world.colliders[0].shape.grown_box.core), ([0, -1, 0], [100, 1, 100]))
        self.assertEqual((world.bodies[1].kind, world.bodies[1].velocity, world.colliders[1].density), (1, [3, 0, 0], 1000))
        self.assertAlmostEqual(world.joints[1].settings.axes[3].upper, 0.7)
        joints = [joint for joint in world.joints if joint.generation % 2 and joint.kind != 255]
        self.assertEqual({joint.kind for joint in joints}, set(range(18)))
        self.assertIn(50, [axis.limit_spring.damping for joint in joints for axis in joint.settings.axes])
        self.assertEqual({c.material.friction_combine for c in world.colliders if c.generation % 2}, set(range(7)))
        self.assertEqual(bytes(world.modules[0].name).rstrip(b"\0"), b"score")

    def test_so_has_a_shape(self):
        shape, _ = self.read("shape-1.cairn", 2)
        self.assertEqual([child.shape.kind for child in shape.compound.children], [6, 3, 10])


if __name__ == "__main__":
    unittest.main()
