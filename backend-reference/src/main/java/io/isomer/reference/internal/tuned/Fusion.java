package io.isomer.reference.internal.tuned;

import io.isomer.DType;
import io.isomer.reference.internal.plain.Gathers;
import io.isomer.reference.internal.storage.Kernel;
import io.isomer.reference.internal.storage.Walk;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Float32 ops that run together, a block of elements at a time, so that only what others need goes
 * through memory. Its values are rows of one length, or one element for each row. A single op runs
 * as a fusion too, and so has the same bits.
 */
final class Fusion {
  static final int LONGEST_ROW = 1 << 13;

  private static final Set<OpCode> FOLDS = EnumSet.of(OpCode.SUM, OpCode.MAX, OpCode.MIN);

  /** The most ops, which bounds the working arrays. */
  private static final int MAX_STEPS = 32;

  /** Where its inputs come from, by their numbers in a program. */
  final List<Integer> inputs = new ArrayList<>();

  private final List<FusedKernel.Line> lines = new ArrayList<>();
  private final Map<Integer, Integer> lineOfValue = new HashMap<>();
  private final Map<List<Object>, Integer> loads = new HashMap<>();
  private final int size;

  /** The length of a row; 1 until an op reduces. */
  private int length = 1;

  Fusion(Operation first) {
    this.size = (int) Math.max(first.result().size(), first.input(0).size());
  }

  static boolean takes(Operation operation) {
    return operation.dtype() == DType.FLOAT32
        && switch (operation.code()) {
          case NEGATIVE,
              ABS,
              FLOOR,
              CEIL,
              ROUND,
              RELU,
              SQRT,
              RSQRT,
              EXP,
              EXPM1,
              LOG,
              LOG1P,
              SIN,
              COS,
              TANH,
              ERF,
              ERFC,
              SIGMOID,
              GELU,
              GELU_TANH,
              GELU_GRADIENT,
              GELU_TANH_GRADIENT,
              ADD,
              SUBTRACT,
              MULTIPLY,
              DIVIDE,
              FLOOR_DIVIDE,
              MOD,
              POWER,
              ATAN2,
              MAXIMUM,
              MINIMUM,
              EQUAL,
              NOT_EQUAL,
              LESS,
              LESS_EQUAL,
              BROADCAST ->
              true;
          case WHERE -> !Gathers.choosesRuns(operation);
          case SUM, MAX, MIN -> {
            long terms = operation.input(0).size() / operation.result().size();
            yield terms > 1
                && terms <= LONGEST_ROW
                && operation.input(0).size(operation.axes()[0], operation.input(0).rank()) == terms;
          }
          default -> false;
        };
  }

  static Kernel of(Operation operation) {
    Fusion fusion = new Fusion(operation);
    fusion.add(operation, List.of(0, 1, 2).subList(0, operation.inputs().size()), -1);
    FusedKernel kernel = fusion.finish(List.of(-1));
    return (inputs, allocator) -> kernel.run(inputs, allocator).get(0);
  }

  boolean makes(int value) {
    return lineOfValue.containsKey(value);
  }

  Set<Integer> values() {
    return lineOfValue.keySet();
  }

  /** Whether an op that {@link #takes} allows, on these values, fits its rows. */
  boolean fits(Operation operation, List<Integer> values) {
    long results = operation.result().size();
    if (lineOfValue.size() >= MAX_STEPS) {
      return false;
    }
    if (FOLDS.contains(operation.code())) {
      return operation.input(0).size() == size && (length == 1 || results * length == size);
    }
    return (results == size || results * length == size)
        && IntStream.range(0, values.size())
            .allMatch(
                i ->
                    !makes(values.get(i))
                        || operation.input(i).size() == results
                        || Walk.broadcast(operation.input(i), operation.result())
                            .repeatsEach(length));
  }

  void add(Operation operation, List<Integer> values, int result) {
    boolean folds = FOLDS.contains(operation.code());
    TensorType read = folds ? operation.input(0) : operation.result();
    int[] operands = new int[values.size()];
    for (int i = 0; i < operands.length; i++) {
      operands[i] = operand(values.get(i), operation.input(i), read);
    }
    length = folds ? size / (int) operation.result().size() : length;
    lineOfValue.put(
        result,
        line(
            folds ? FusedKernel.Kind.FOLD : FusedKernel.Kind.APPLY,
            operation.code(),
            operation.result(),
            operands,
            null));
  }

  private int operand(int value, TensorType own, TensorType read) {
    Integer line = lineOfValue.get(value);
    if (line != null && own.size() == read.size()) {
      return line;
    }
    return loads.computeIfAbsent(
        List.of(value, own, read),
        unused -> {
          TensorType type = read.withDtype(own.dtype());
          if (line != null) {
            return line(FusedKernel.Kind.SPREAD, OpCode.BROADCAST, type, new int[] {line}, null);
          }
          inputs.add(value);
          return line(
              own.size() == 1 ? FusedKernel.Kind.SCALAR : FusedKernel.Kind.LOAD,
              OpCode.BROADCAST,
              type,
              new int[] {inputs.size() - 1},
              Walk.broadcast(own, read));
        });
  }

  private int line(
      FusedKernel.Kind kind, OpCode code, TensorType type, int[] operands, @Nullable Walk walk) {
    lines.add(new FusedKernel.Line(kind, code, type, operands, walk));
    return lines.size() - 1;
  }

  /** The kernel that gives these of its values. */
  FusedKernel finish(List<Integer> wanted) {
    int[] outputs = new int[wanted.size()];
    Arrays.setAll(outputs, i -> Objects.requireNonNull(lineOfValue.get(wanted.get(i))));
    return new FusedKernel(lines, outputs, size / length, length);
  }
}
