"""Seeded values of any shape, well formed but otherwise arbitrary."""

import msgspec
from msgspec import inspect as kinds


def arbitrary(shape, luck):
    while True:
        try:
            return msgspec.convert(_value(kinds.type_info(shape), luck), shape)
        except msgspec.ValidationError:
            continue


def _value(kind, luck):
    match kind:
        case kinds.Metadata():
            return _value(kind.type, luck)
        case kinds.UnionType():
            return _value(luck.choice(kind.types), luck)
        case kinds.StructType():
            return {field.name: _value(field.type, luck) for field in kind.fields}
        case kinds.VarTupleType():
            shortest = kind.min_length or 0
            length = luck.randint(shortest, min(kind.max_length or 5, shortest + 4))
            return [_value(kind.item_type, luck) for _ in range(length)]
        case kinds.IntType():
            lowest = kind.ge or 0
            return luck.randint(lowest, min(lowest + 30, 30 if kind.le is None else kind.le))
        case kinds.LiteralType():
            return luck.choice(kind.values)
        case kinds.BoolType():
            return luck.random() < 0.5
        case kinds.NoneType():
            return None
    raise NotImplementedError(kind)
