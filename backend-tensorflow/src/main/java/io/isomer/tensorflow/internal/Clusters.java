package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.Program;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Finds the segments of a program that XLA gets. docs/tensorflow.md has the measurements behind
 * each heuristic.
 */
final class Clusters {
  /** From this many multiplications on, oneDNN's product is worth leaving XLA for. */
  private static final double MIN_FOR_ONE_DNN = 1 << 29;

  /** A matrix whose elements are used fewer times costs more to read than to multiply. */
  private static final double MIN_USES = 128;

  /** The largest such matrix that XLA reads as fast as oneDNN does. */
  private static final long MAX_READ = 1 << 20;

  // XLA copies a matrix to transpose it: the largest that it gets, if used seldom and often.
  private static final long MAX_COPIED_FOR_LITTLE = 1 << 14;
  private static final long MAX_COPIED = 1 << 19;

  private Clusters() {}

  /** The ops from one index, inclusive, to another, exclusive. */
  record Run(int from, int to) {}

  /** With {@code throughout}, they are all that XLA gets right, whatever it gains. */
  static List<Run> of(Program program, boolean throughout) {
    List<Program.Step> steps = program.steps();
    List<Run> runs = new ArrayList<>();
    List<Operation> run = new ArrayList<>();
    for (int i = 0; i <= steps.size(); i++) {
      if (i < steps.size()
          && steps.get(i).action() instanceof Program.Compute compute
          && isRight(compute)
          && (throughout || isFastOnACpu(compute.operation()))) {
        run.add(compute.operation());
        continue;
      }
      if (throughout ? run.stream().anyMatch(Costs::isWork) : saved(run) > 0) {
        runs.add(new Run(i - run.size(), i));
      }
      run.clear();
    }
    return runs;
  }

  /** The time that XLA saves in each run of some ops. One kernel has nothing to fuse with. */
  static double saved(List<Operation> cluster) {
    return cluster.stream().filter(Costs::isWork).mapToInt(Costs::kernels).sum() < 2
        ? 0
        : cluster.stream().mapToDouble(Costs::savedByXla).sum() - Costs.XLA_CALL;
  }

  static List<Operation> operations(List<Program.Step> steps) {
    return steps.stream().map(step -> Objects.requireNonNull(step.action().operation())).toList();
  }

  private static boolean isRight(Program.Compute step) {
    Operation operation = step.operation();
    boolean floats = operation.dtype().isFloat() || operation.result().dtype().isFloat();
    if (Stream.concat(operation.inputs().stream(), Stream.of(operation.result()))
            .anyMatch(
                type ->
                    type.dtype().isComplex()
                        || type.dtype() == DType.STRING
                        || type.size() == 0
                        || type.size() > Integer.MAX_VALUE)
        || (step.exact() && floats && !operation.code().movesData())) {
      return false;
    }
    return switch (operation.code()) {
      case ARGMAX, ARGMIN, FLOOR_DIVIDE, MOD, POWER, RANGE -> !floats;
      case LU, CHOLESKY, TRIANGULAR_SOLVE, QR, SVD, EIGH, EIG, RESIZE -> false;
      default -> true;
    };
  }

  private static boolean isFastOnACpu(Operation operation) {

    return !operation.dtype().isHalf()
        && switch (operation.code()) {
          case MATMUL, MATMUL_TRANSPOSED ->
              operation.dtype() == DType.FLOAT32 && isFastProduct(operation);
          case EXP,
              LOG,
              TANH,
              ERF,
              ERFC,
              SIGMOID,
              SOFTMAX,
              LOG_SOFTMAX,
              GELU_TANH,
              LAYER_NORM,
              RMS_NORM ->
              operation.dtype() == DType.FLOAT32;
          case RESHAPE,
              VIEW,
              FILL,
              RANGE,
              CAST,
              TRANSPOSE,
              BROADCAST,
              CONCATENATE,
              SLICE,
              UPDATE,
              TAKE,
              GATHER,
              WHERE,
              ASSERT,
              NEGATIVE,
              ABS,
              FLOOR,
              CEIL,
              ROUND,
              SIGN,
              SQRT,
              RSQRT,
              RELU,
              ADD,
              SUBTRACT,
              MULTIPLY,
              DIVIDE,
              MAXIMUM,
              MINIMUM,
              EQUAL,
              NOT_EQUAL,
              LESS,
              LESS_EQUAL,
              IS_NAN,
              IS_INF,
              IS_FINITE,
              AND,
              OR,
              XOR,
              NOT,
              LEFT_SHIFT,
              RIGHT_SHIFT,
              SUM,
              MEAN,
              MAX,
              MIN ->
              true;
          default -> false;
        };
  }

  private static boolean isFastProduct(Operation product) {
    Attributes.Transposed which = Layers.transposed(product);
    double work = Layers.products(product);
    return work < MIN_FOR_ONE_DNN
        && isCheapToRead(product.input(0), which.left(), work)
        && isCheapToRead(product.input(1), which.right(), work);
  }

  /** A product with a vector, which uses each element once, needs no copy. */
  private static boolean isCheapToRead(TensorType operand, boolean transposed, double work) {
    double uses = work / (double) operand.size();
    return (transposed && uses > 1)
        ? operand.size() <= (uses < MIN_USES ? MAX_COPIED_FOR_LITTLE : MAX_COPIED)
        : (uses >= MIN_USES || operand.size() <= MAX_READ);
  }
}
