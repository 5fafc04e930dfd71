package io.isomer.examples.plain;

import io.isomer.spi.Attributes;
import io.isomer.spi.InvalidValueException;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.function.LongUnaryOperator;

/** The primitives that move elements. They copy bytes, and so take every dtype. */
final class Moving {
  private Moving() {}

  static byte[] rearrange(Operation operation, Elements x) {
    return gather(operation.result(), x, sources(operation, x)::of);
  }

  private static Places sources(Operation operation, Elements x) {
    if (operation.code() == OpCode.BROADCAST) {
      return Places.broadcast(x, operation.result());
    }
    long[] strides = new long[x.type.rank()];
    long start = 0;
    for (int axis = 0; axis < strides.length; axis++) {
      if (operation.attributes() instanceof Attributes.Strided slice) {
        strides[axis] = slice.steps().get(axis) * Places.stride(x.type, axis);
        start += slice.starts().get(axis) * Places.stride(x.type, axis);
      } else {
        strides[axis] = Places.stride(x.type, operation.axes()[axis]);
      }
    }
    return new Places(operation.result().dims(), strides, start);
  }

  static byte[] concatenate(Operation operation, Elements[] parts) {
    Elements result = new Elements(operation.result());
    long rows = result.type.size(0, operation.axis());
    long at = 0;
    for (long row = 0; row < rows; row++) {
      for (Elements part : parts) {
        long length = part.type.size() / rows;
        result.copy(at, part, row * length, length);
        at += length;
      }
    }
    return result.bytes;
  }

  static byte[] take(Operation operation, Elements x, Elements indices) {
    boolean alongAxis = operation.code() == OpCode.TAKE_ALONG_AXIS;
    long length = x.type.dim(operation.axis());
    long inner = Places.stride(x.type, operation.axis());
    long picks = alongAxis ? indices.type.dim(operation.axis()) : indices.type.size();
    return gather(
        operation.result(),
        x,
        i -> {
          long index = indices.get(alongAxis ? i : i / inner % picks);
          if (index < -length || index >= length) {
            throw new InvalidValueException();
          }
          return (i / inner / picks * length + Math.floorMod(index, length)) * inner + i % inner;
        });
  }

  static byte[] where(Operation operation, Elements condition, Elements yes, Elements no) {
    Elements result = new Elements(operation.result());
    Places inCondition = Places.broadcast(condition, result.type);
    Places inYes = Places.broadcast(yes, result.type);
    Places inNo = Places.broadcast(no, result.type);
    for (long i = 0; i < result.type.size(); i++) {
      boolean holds = condition.get(inCondition.of(i)) != 0;
      result.copy(i, holds ? yes : no, (holds ? inYes : inNo).of(i), 1);
    }
    return result.bytes;
  }

  private static byte[] gather(TensorType type, Elements x, LongUnaryOperator sourceOf) {
    Elements result = new Elements(type);
    for (long i = 0; i < type.size(); i++) {
      result.copy(i, x, sourceOf.applyAsLong(i), 1);
    }
    return result.bytes;
  }
}
