"""Takes out of a JSON value the fields that its reader does not know."""

from typing import Any

Schema = dict[str, Any]  # a JSON schema, as `msgspec.json.schema` writes it


def pruned(value: Any, schema: Schema) -> Any:
    """Return `value` without the fields that `schema` lacks, at any depth.

    >>> pruned({"old": [1, 2], "new": 3}, {"properties": {"old": {"prefixItems": [{}]}}})
    {'old': [1]}
    """
    return _pruned(value, schema, schema.get("$defs", {}))


def _pruned(value: Any, schema: Schema, definitions: Schema) -> Any:
    if not isinstance(value, dict | list | tuple):
        return value
    schema = _resolved(value, schema, definitions)
    if isinstance(value, dict):
        if "properties" in schema:
            fields = schema["properties"]
            return {k: _pruned(v, fields[k], definitions) for k, v in value.items() if k in fields}
        of_values = schema.get("additionalProperties") or {}
        return {key: _pruned(one, of_values, definitions) for key, one in value.items()}
    of_items = schema.get("prefixItems") or [schema.get("items") or {}] * len(value)
    return [_pruned(one, part, definitions) for one, part in zip(value, of_items, strict=False)]


def _resolved(value: Any, schema: Schema, definitions: Schema) -> Schema:
    """Follow references and unions to the schema that is about `value`, or return an empty one."""
    if "$ref" in schema:
        return _resolved(value, definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        choices = (_resolved(value, one, definitions) for one in schema["anyOf"])
        return next((one for one in choices if _describes(one, value)), {})
    return schema


def _describes(schema: Schema, value: Any) -> bool:
    if not isinstance(value, dict):
        return schema.get("type") == "array"
    tags = schema.get("properties", {}).get("type", {}).get("enum")
    return schema.get("type") == "object" and (tags is None or value.get("type") in tags)
