"""Machine instructions that numba has no words for. Each may read `PADDING` bytes ahead."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

PADDING = 32


def _address(context: Any, builder: Any, signature: Any, values: Any, kind: Any) -> Any:
    array, at = values[:2]
    start = context.make_array(signature.args[0])(context, builder, array).data
    return builder.bitcast(builder.gep(start, [at]), kind.as_pointer())


def _load(context: Any, builder: Any, signature: Any, values: Any, kind: Any) -> Any:
    return builder.load(_address(context, builder, signature, values, kind), align=1)


@intrinsic
def _distance_to(_: Any, data: Any, at: Any, needles: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        window_type = ir.VectorType(ir.IntType(8), PADDING)
        window = _load(context, builder, signature, values, window_type)
        lanes = ir.Constant(ir.VectorType(ir.IntType(32), PADDING), None)
        bits = ir.IntType(PADDING)(0)
        for number in range(len(needles)):
            needle = builder.trunc(builder.extract_value(values[2], number), ir.IntType(8))
            one = builder.insert_element(window_type(None), needle, ir.IntType(32)(0))
            equal = builder.icmp_unsigned("==", window, builder.shuffle_vector(one, one, lanes))
            bits = builder.or_(bits, builder.bitcast(equal, ir.IntType(PADDING)))
        return builder.zext(builder.cttz(bits, ir.IntType(1)(0)), ir.IntType(64))

    return types.int64(data, types.int64, types.UniTuple(types.int64, len(needles))), generate


@intrinsic
def _word_at(_: Any, data: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _load(context, builder, signature, values, ir.IntType(64))

    return types.uint64(data, types.int64), generate


@intrinsic
def _prefetch(_: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, ir.IntType(8))
        options = [ir.IntType(32)(option) for option in (0, 3, 1)]  # to read, soon, as data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *options)])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind),
            [address, *options],
        )

    return types.void(array, types.int64), generate


# distance_to(data, at, needles): how far the first of these bytes is, or PADDING if no nearer.
distance_to: Any = _distance_to
# word_at(data, at): eight bytes as one little-endian number.
word_at: Any = _word_at
# prefetch(array, at): start to bring this member into the processor's cache. Any place is safe.
prefetch: Any = _prefetch
