"""Turns shapes into the named schemas of the OpenAPI document."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from msgspec import Meta, json

from apps.core.registry import Registry

Schema = dict[str, Any]

_PREFIX = "#/components/schemas/"


def reference(name: str) -> Schema:
    return {"$ref": _PREFIX + name}


@dataclass(frozen=True)
class OpenUnion:
    """Shapes told apart by one field, with room for values of it that a later release adds."""

    name: str
    key: str
    members: Callable[[], Mapping[Any, str | None]]
    """Each shape, and its value of the key."""
    unknown: Any
    """What a client can rely on when it meets a value that it does not know."""

    @property
    def annotation(self) -> Meta:
        return Meta(extra_json_schema=reference(self.name))


unions: Registry[OpenUnion] = Registry()


class Components:
    """The schemas of all that is sent and received.

    What clients send is closed. What they receive may gain fields, and has its defaults filled
    in, so a shape that goes both ways appears twice, the closed one with the suffix `Input`.
    """

    def __init__(self, requests: Iterable[Any], responses: Iterable[Any]) -> None:
        members = {union: union.members() for union in unions}
        variants = [shape for union in unions for shape in (*members[union], union.unknown)]
        self._responses, received = _generate([*responses, *variants])
        self._requests, sent = _generate(requests)

        self.schemas = {name: _opened(schema) for name, schema in received.items()}
        for union, shapes in members.items():
            self._add_union(union, shapes)
        self._renamed = {name: f"{name}Input" for name in sent if name in received}
        for name, schema in sent.items():
            self.schemas[self._renamed.get(name, name)] = self._as_input(schema)
        self.schemas = dict(sorted(self.schemas.items()))

    def request(self, shape: Any) -> Schema:
        schema: Schema = self._as_input(self._requests[shape])
        return schema

    def response(self, shape: Any) -> Schema:
        return self._responses[shape]

    def _add_union(self, union: OpenUnion, shapes: Mapping[Any, str | None]) -> None:
        for shape, value in shapes.items():
            told_by = {"type": "null"} if value is None else {"type": "string", "const": value}
            self.schemas[shape.__name__]["properties"][union.key] = told_by
        self.schemas[union.unknown.__name__]["properties"][union.key] = {
            "type": "string",
            "not": {"enum": sorted(filter(None, shapes.values()))},
        }
        self.schemas[union.name] = {
            "anyOf": [self.response(shape) for shape in (*shapes, union.unknown)]
        }

    def _as_input(self, schema: Any) -> Any:
        def rename(node: Schema) -> Schema:
            name = node.get("$ref", "").removeprefix(_PREFIX)
            return node | reference(self._renamed[name]) if name in self._renamed else node

        return _rewrite(schema, rename)


def inline(shape: Any) -> Schema:
    """A shape's own schema, in place of a reference to it."""
    return _generate([shape])[1][shape.__name__]


def _generate(shapes: Iterable[Any]) -> tuple[dict[Any, Schema], dict[str, Schema]]:
    distinct = list(dict.fromkeys(shapes))
    schemas, named = json.schema_components(distinct, ref_template=_PREFIX + "{name}")
    return dict(zip(distinct, schemas, strict=True)), _rewrite(named, _tidied)


def _tidied(node: Schema) -> Schema:
    node = {key: value for key, value in node.items() if key != "title" or isinstance(value, dict)}
    if isinstance(node.get("enum"), list) and all(isinstance(one, str) for one in node["enum"]):
        node["type"] = "string"
    if node.pop("x-may-grow", False):
        node["x-extensible-enum"] = node.pop("enum")
    return node


def _opened(schema: Schema) -> Schema:
    opened = {key: value for key, value in schema.items() if key != "additionalProperties"}
    properties = schema.get("properties", {})
    opened["required"] = [
        name for name, one in properties.items() if "default" in one or name in schema["required"]
    ]
    opened["properties"] = {
        name: {key: value for key, value in one.items() if key != "default"}
        for name, one in properties.items()
    }
    return opened


def _rewrite(node: Any, change: Callable[[Schema], Schema]) -> Any:
    if isinstance(node, list):
        return [_rewrite(item, change) for item in node]
    if isinstance(node, dict):
        return change({key: _rewrite(value, change) for key, value in node.items()})
    return node
