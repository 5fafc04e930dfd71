package io.isomer.reference.internal.tuned;

import io.isomer.reference.internal.storage.Kernel;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;

/** Softmax and its gradient, over rows that lie in one piece. The result may be an input. */
final class Softmaxes {
  private static final int COST = 8;

  private Softmaxes() {}

  /** Whether some ascending axes are the last of a tensor. */
  static boolean areLast(List<Integer> axes, TensorType type) {
    return !axes.isEmpty() && axes.get(0) == type.rank() - axes.size();
  }

  static boolean takes(Operation op) {
    return areLast(op.attributes(Attributes.Axes.class).axes(), op.result());
  }

  static Kernel of(Operation op) {
    int rows = (int) op.result().size(0, op.axes()[0]);
    int length = (int) op.result().size() / rows;
    return (inputs, allocator) -> {
      Store result = allocator.take(op.result());
      if (op.code() == OpCode.SOFTMAX) {
        softmax(inputs.get(0), result, rows, length);
      } else {
        gradient(inputs.get(0), inputs.get(1), result, rows, length);
      }
      return result;
    };
  }

  static void softmax(Store x, Store result, int rows, int length) {
    Parallel.forRanges(
        rows,
        (long) COST * length,
        (from, to) -> {
          float[][] work = Scratch.get().arrays(FloatFunctions.SPARES + 1, Scratch.LENGTH);
          int block = Math.max(1, Scratch.LENGTH / length);
          for (int row = from; row < to; row += block) {
            if (length <= Scratch.LENGTH) {
              shortRows(x, result, row * length, Math.min(block, to - row) * length, length, work);
            } else {
              longRow(x, result, row * length, length, work);
            }
          }
        });
  }

  private static void shortRows(Store x, Store result, int at, int n, int length, float[][] work) {
    FloatLoops loops = FloatLoops.BEST;
    float[] values = work[FloatFunctions.SPARES];
    loops.load(x, at, values, 0, n);
    for (int i = 0; i < n; i += length) {
      loops.shiftAndScale(values, i, i + length, -loops.fold(OpCode.MAX, values, i, i + length), 1);
    }
    loops.apply(OpCode.EXP, values, values, values, values, work, n);
    for (int i = 0; i < n; i += length) {
      loops.shiftAndScale(
          values, i, i + length, 0, 1 / loops.fold(OpCode.SUM, values, i, i + length));
    }
    result.floats().put(at, values, 0, n);
  }

  private static void longRow(Store x, Store result, int at, int length, float[][] work) {
    FloatLoops loops = FloatLoops.BEST;
    float[] values = work[FloatFunctions.SPARES];
    float largest = Float.NEGATIVE_INFINITY;
    for (int done = 0; done < length; done += Scratch.LENGTH) {
      int n = Math.min(Scratch.LENGTH, length - done);
      loops.load(x, at + done, values, 0, n);
      largest = Math.max(largest, loops.fold(OpCode.MAX, values, 0, n));
    }
    double total = 0;
    for (int done = 0; done < length; done += Scratch.LENGTH) {
      int n = Math.min(Scratch.LENGTH, length - done);
      loops.load(x, at + done, values, 0, n);
      loops.shiftAndScale(values, 0, n, -largest, 1);
      loops.apply(OpCode.EXP, values, values, values, values, work, n);
      total += loops.fold(OpCode.SUM, values, 0, n);
      result.floats().put(at + done, values, 0, n);
    }
    for (int done = 0; done < length; done += Scratch.LENGTH) {
      int n = Math.min(Scratch.LENGTH, length - done);
      loops.load(result, at + done, values, 0, n);
      loops.shiftAndScale(values, 0, n, 0, (float) (1 / total));
      result.floats().put(at + done, values, 0, n);
    }
  }

  static void gradient(Store y, Store g, Store result, int rows, int length) {
    Parallel.forRanges(
        rows,
        2L * length,
        (from, to) -> {
          FloatLoops loops = FloatLoops.BEST;
          float[][] work = Scratch.get().arrays(2, Scratch.LENGTH);
          for (int at = from * length; at < to * length; at += length) {
            double along = 0;
            for (int done = 0; done < length; done += Scratch.LENGTH) {
              int n = load(y, g, at + done, length - done, work);
              along += loops.dot(work[0], work[1], 0, n);
            }
            for (int done = 0; done < length; done += Scratch.LENGTH) {
              int n =
                  length <= Scratch.LENGTH ? length : load(y, g, at + done, length - done, work);
              loops.shiftAndScale(work[1], 0, n, (float) -along, 1);
              loops.combine(OpCode.MULTIPLY, work[1], work[0], n);
              result.floats().put(at + done, work[1], 0, n);
            }
          }
        });
  }

  private static int load(Store y, Store g, int at, int left, float[][] work) {
    int n = Math.min(Scratch.LENGTH, left);
    FloatLoops.BEST.load(y, at, work[0], 0, n);
    FloatLoops.BEST.load(g, at, work[1], 0, n);
    return n;
  }
}
