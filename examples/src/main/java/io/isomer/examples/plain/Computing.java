package io.isomer.examples.plain;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;

/** The primitives that compute: loops round the arithmetic of {@link Scalars}. */
final class Computing {
  private Computing() {}

  static byte[] create(Operation operation) {
    TensorType type = operation.result();
    if (operation.attributes() instanceof Attributes.IntegerRange range) {
      return Elements.generate(type, i -> range.start() + i * range.step());
    }
    if (operation.attributes() instanceof Attributes.FloatRange range) {
      return Elements.generate(
          type, i -> Double.doubleToRawLongBits(range.start() + i * range.step()));
    }
    long bits = operation.attributes(Attributes.Element.class).bits();
    return Elements.generate(type, i -> bits);
  }

  static byte[] elementwise(Operation operation, Elements[] inputs) {
    TensorType type = operation.result();
    DType dtype = operation.dtype();
    Elements x = inputs[0];
    if (operation.code() == OpCode.CAST) {
      return Elements.generate(type, i -> Casts.cast(dtype, type.dtype(), x.get(i)));
    }
    // An operation of one operand gets it twice, and ignores the second.
    Elements y = inputs[inputs.length - 1];
    Places inX = Places.broadcast(x, type);
    Places inY = Places.broadcast(y, type);
    return Elements.generate(
        type, i -> Scalars.apply(operation.code(), dtype, x.get(inX.of(i)), y.get(inY.of(i))));
  }

  static byte[] reduce(Operation operation, Elements x) {
    OpCode step =
        switch (operation.code()) {
          case SUM -> OpCode.ADD;
          case PROD -> OpCode.MULTIPLY;
          case MAX -> OpCode.MAXIMUM;
          default -> OpCode.MINIMUM;
        };
    long[] kept = x.type.dims();
    for (int axis : operation.axes()) {
      kept[axis] = 1;
    }
    Places targets = Places.broadcast(kept, x.type.dims());
    Elements result = new Elements(operation.result());
    long started = 0;
    for (long i = 0; i < x.type.size(); i++) {
      long target = targets.of(i);
      if (target == started) {
        result.set(started++, x.get(i));
      } else {
        result.set(target, Scalars.apply(step, operation.dtype(), result.get(target), x.get(i)));
      }
    }
    return result.bytes;
  }

  static byte[] search(Operation operation, Elements x) {
    DType dtype = operation.dtype();
    int direction = operation.code() == OpCode.ARGMAX ? 1 : -1;
    long length = x.type.dim(operation.axis());
    long inner = Places.stride(x.type, operation.axis());
    return Elements.generate(
        operation.result(),
        i -> {
          long first = i / inner * length * inner + i % inner;
          long best = 0;
          for (long at = 0; at < length; at++) {
            long value = x.get(first + at * inner);
            if (dtype.isFloat() && Double.isNaN(Casts.decode(dtype, value))) {
              return at;
            }
            if (direction * Scalars.compare(dtype, value, x.get(first + best * inner)) > 0) {
              best = at;
            }
          }
          return best;
        });
  }

  static byte[] cumsum(Operation operation, Elements x) {
    long length = x.type.dim(operation.axis());
    long inner = Places.stride(x.type, operation.axis());
    Elements result = new Elements(x.type);
    for (long i = 0; i < x.type.size(); i++) {
      long before = i / inner % length == 0 ? 0 : result.get(i - inner);
      result.set(i, Scalars.apply(OpCode.ADD, operation.dtype(), before, x.get(i)));
    }
    return result.bytes;
  }

  static byte[] argsort(Operation operation, Elements x) {
    Integer[] order = new Integer[(int) x.type.dim(-1)];
    Elements result = new Elements(operation.result());
    for (long start = 0; start < x.type.size(); start += order.length) {
      long row = start;
      Arrays.setAll(order, i -> i);
      Arrays.sort(
          order, (i, j) -> Scalars.compare(operation.dtype(), x.get(row + i), x.get(row + j)));
      for (int i = 0; i < order.length; i++) {
        result.set(row + i, order[i]);
      }
    }
    return result.bytes;
  }

  static byte[] matmul(Operation operation, Elements left, Elements right) {
    TensorType type = operation.result();
    DType dtype = type.dtype();
    long rows = type.dim(-2);
    long columns = type.dim(-1);
    long depth = left.type.dim(-1);
    Places leftMatrix = Places.broadcast(batch(left.type), batch(type));
    Places rightMatrix = Places.broadcast(batch(right.type), batch(type));
    return Elements.generate(
        type,
        i -> {
          long matrix = i / columns / rows;
          long row = (leftMatrix.of(matrix) * rows + i / columns % rows) * depth;
          long column = rightMatrix.of(matrix) * depth * columns + i % columns;
          long sum = 0;
          for (long at = 0; at < depth; at++) {
            long term =
                Scalars.apply(
                    OpCode.MULTIPLY, dtype, left.get(row + at), right.get(column + at * columns));
            sum = Scalars.apply(OpCode.ADD, dtype, sum, term);
          }
          return sum;
        });
  }

  private static long[] batch(TensorType matrices) {
    return Arrays.copyOf(matrices.dims(), matrices.rank() - 2);
  }
}
