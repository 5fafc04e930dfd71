package io.isomer.reference.internal.tuned;

import io.isomer.DType;
import io.isomer.reference.internal.storage.Allocator;
import io.isomer.reference.internal.storage.Parallel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.storage.Walk;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Fusion}. Each of its lines fills one working array. */
final class FusedKernel {
  private final Line[] lines;
  private final int[] outputs;
  private final int rows;
  private final int length;
  private final int[] arrayOf;
  private final int arrays;
  private final int cost;

  /** What a line does. */
  enum Kind {
    /** Reads an input, by a walk. */
    LOAD,
    /** Repeats the one element of an input. */
    SCALAR,
    APPLY,
    /** Reduces each row. */
    FOLD,
    /** Repeats each element along a row. */
    SPREAD
  }

  /** Its operands are lines or, if it has a walk, one input. */
  @SuppressWarnings("ArrayRecordComponent")
  record Line(Kind kind, OpCode code, TensorType type, int[] operands, @Nullable Walk walk) {}

  FusedKernel(List<Line> lines, int[] outputs, int rows, int length) {
    this.lines = lines.toArray(new Line[0]);
    this.outputs = outputs;
    this.rows = rows;
    this.length = length;
    this.arrayOf = new int[this.lines.length];
    this.arrays = assignArrays();
    int work = 0;
    for (Line line : lines) {
      work +=
          switch (line.code) {
            case BROADCAST, ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATIVE, RELU -> 1;
            default -> 8;
          };
    }
    this.cost = Math.max(1, work / 8);
  }

  /**
   * Reuses an array after its last reader, so that few are in the cache. Returns how many there
   * are.
   */
  private int assignArrays() {
    int[] lastRead = new int[lines.length];
    for (int i = 0; i < lines.length; i++) {
      for (int operand : lines[i].operands) {
        if (lines[i].walk == null) {
          lastRead[operand] = i;
        }
      }
    }
    for (int output : outputs) {
      lastRead[output] = lines.length;
    }
    BitSet busy = new BitSet();
    int count = FloatFunctions.SPARES;
    for (int i = 0; i < lines.length; i++) {
      // A scalar is written only once, so it shares with no other line.
      arrayOf[i] = lines[i].kind == Kind.SCALAR ? count : busy.nextClearBit(FloatFunctions.SPARES);
      busy.set(arrayOf[i]);
      count = Math.max(count, arrayOf[i] + 1);
      for (int operand : lines[i].operands) {
        if (lines[i].walk == null && lastRead[operand] == i && lines[operand].kind != Kind.SCALAR) {
          busy.clear(arrayOf[operand]);
        }
      }
    }
    return count;
  }

  List<Store> run(List<Store> inputs, Allocator allocator) {
    List<Store> results = new ArrayList<>(outputs.length);
    for (int output : outputs) {
      results.add(allocator.take(lines[output].type));
    }
    Parallel.forRanges(
        rows,
        (long) length * cost,
        (from, to) -> {
          float[][] work = Scratch.get().arrays(arrays, length);
          int block = Math.max(1, Scratch.LENGTH / length);
          for (int row = from; row < to; row += block) {
            int count = Math.min(block, to - row);
            for (int i = 0; i < lines.length; i++) {
              if (row == from || lines[i].kind != Kind.SCALAR) {
                compute(lines[i], inputs, work, work[arrayOf[i]], row, count);
              }
            }
            for (int i = 0; i < outputs.length; i++) {
              Line line = lines[outputs[i]];
              write(
                  work[arrayOf[outputs[i]]],
                  line.type.dtype(),
                  results.get(i),
                  row * width(line),
                  count * width(line));
            }
          }
        });
    return results;
  }

  private int width(Line line) {
    return line.type.size() == rows ? 1 : length;
  }

  private void compute(
      Line line, List<Store> inputs, float[][] work, float[] out, int row, int count) {
    int[] operands = line.operands;
    int n = count * width(line);
    if (line.walk != null) {
      line.walk.load(inputs.get(operands[0]), row * width(line), n, out);
      return;
    }
    float[] x = work[arrayOf[operands[0]]];
    if (line.kind == Kind.APPLY) {
      FloatLoops.BEST.apply(
          line.code,
          x,
          work[arrayOf[operands[Math.min(1, operands.length - 1)]]],
          work[arrayOf[operands[operands.length - 1]]],
          out,
          work,
          n);
      return;
    }
    for (int i = 0; i < count; i++) {
      if (line.kind == Kind.FOLD) {
        out[i] = FloatLoops.BEST.fold(line.code, x, i * length, (i + 1) * length);
      } else {
        Arrays.fill(out, i * length, (i + 1) * length, x[i]);
      }
    }
  }

  private static void write(float[] values, DType dtype, Store target, int at, int n) {
    if (dtype == DType.FLOAT32) {
      target.floats().put(at, values, 0, n);
      return;
    }
    byte[] bools = target.bytes();
    for (int i = 0; i < n; i++) {
      bools[at + i] = (byte) (-Float.floatToRawIntBits(values[i]) >>> 31);
    }
  }
}
