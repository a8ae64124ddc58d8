"""An answer's JSON Schema, in the strict form that model providers insist on."""

from typing import Any

import msgspec


def strict_schema(struct: type) -> dict[str, Any]:
    """Every object inline and closed, every property required, and no defaults."""
    schema = msgspec.json.schema(struct)
    definitions = schema.pop("$defs", {})

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            node = definitions[node["$ref"].rpartition("/")[2]] | node
        node = {key: value for key, value in node.items() if key not in ("$ref", "default", "title")}
        if "enum" in node and all(isinstance(value, str) for value in node["enum"]):
            node["type"] = "string"
        if "items" in node:
            node["items"] = strict(node["items"])
        if "anyOf" in node:
            node["anyOf"] = [strict(choice) for choice in node["anyOf"]]
        if "properties" in node:
            properties = {name: strict(value) for name, value in node["properties"].items()}
            node |= {"properties": properties, "required": list(properties), "additionalProperties": False}
        return node

    return strict(schema)
