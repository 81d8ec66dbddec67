"""check_schemas.py FOLDER FILE...: validates glTF files against the schemas in a folder."""

import json
import sys
from pathlib import Path

import jsonschema

SCHEMAS = {path.name: json.loads(path.read_text()) for path in Path(sys.argv[1]).glob("*.json")}


def validate(value, name):
    resolver = jsonschema.RefResolver("", SCHEMAS[name], store=SCHEMAS)
    jsonschema.Draft202012Validator(SCHEMAS[name], resolver=resolver).validate(value)


# The core schema does not look inside extensions.
for path in sys.argv[2:]:
    root = json.loads(Path(path).read_text())
    validate(root, "glTF.schema.json")
    for prefix, holder in [("glTF", root)] + [("node", node) for node in root.get("nodes", [])]:
        for extension, fields in holder.get("extensions", {}).items():
            assert extension in root["extensionsUsed"]
            validate(fields, f"{prefix}.{extension}.schema.json")
