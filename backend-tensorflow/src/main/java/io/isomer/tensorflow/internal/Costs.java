package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;

/**
 * Rough times in microseconds, from the types of an op alone, as measured on two cores. They choose
 * how a program runs, which must not depend on the clock.
 */
final class Costs {
  // What it takes to start a kernel: for Java, and inside a function.
  static final double KERNEL = 4;
  static final double KERNEL_IN_A_FUNCTION = 1;

  /**
   * A function, XLA's too, runs on another thread. This is the time to wake that, and then the
   * caller.
   */
  static final double CALL = 60;

  static final double NEVER = Double.POSITIVE_INFINITY;

  /** A large kernel wakes the other threads, and waits for them. */
  private static final double SHARING = 45;

  private static final long MIN_SHARED = 1 << 16;

  // Elements in a microsecond: of a pass over memory, and of a function such as exp.
  private static final double PASS = 8_000;
  private static final double FUNCTION = 2_500;

  private Costs() {}

  /** Whether XLA needs a loop for an op. */
  static boolean isWork(Operation operation) {
    return operation.code() != OpCode.RESHAPE
        && operation.code() != OpCode.VIEW
        && (operation.code() != OpCode.FILL || operation.result().size() > 1);
  }

  static int kernels(Operation operation) {
    return switch (operation.code()) {
      case FILL -> operation.result().rank() == 0 ? 0 : 1;
      case GELU_TANH -> 6;
      case GELU -> 17;
      case LAYER_NORM, RMS_NORM -> 9;
      case GELU_TANH_GRADIENT, LAYER_NORM_GRADIENT, RMS_NORM_GRADIENT -> 15;
      default -> 1;
    };
  }

  static double pass(Operation operation) {
    return isWork(operation) ? size(operation) / PASS : 0;
  }

  private static double size(Operation operation) {
    return (double)
        switch (operation.code()) {
          case SUM, MEAN, MAX, MIN, MAX_POOL -> operation.input(0).size();
          default -> operation.result().size();
        };
  }

  /** The work of TensorFlow's own kernels, without their starts. */
  static double ofKernels(Operation op) {
    if (!isWork(op)) {
      return 0;
    }
    double size = size(op);
    double sharing = size > MIN_SHARED ? SHARING : 0;
    return switch (op.code()) {
      case MATMUL, MATMUL_TRANSPOSED ->
          ofProducts(Layers.products(op)) + (double) op.input(1).size() / 12_000;
      case CONV -> ofProducts(Layers.convolved(op));
      case CONV_INPUT_GRADIENT, CONV_KERNEL_GRADIENT ->
          ofProducts(Layers.convolved(WindowGradients.forward(op)));
      case EXP, LOG, TANH, ERF, SIGMOID, TRANSPOSE -> sharing + size / FUNCTION;
      case WHERE -> 2 * (sharing + size / PASS);
      case SOFTMAX, LOG_SOFTMAX -> sharing + size / 1_400;
      case ERFC -> sharing + size / 300;
      case GELU -> 16 * (sharing + size / PASS) + size / FUNCTION;
      case GELU_TANH -> 5 * (sharing + size / PASS) + size / FUNCTION;
      case LAYER_NORM, RMS_NORM -> 7 * (sharing + size / PASS);
      case GELU_TANH_GRADIENT, LAYER_NORM_GRADIENT, RMS_NORM_GRADIENT ->
          14 * (sharing + size / PASS);
      default -> sharing + size / PASS;
    };
  }

  /** In a function, the gradient of max pooling takes over what the forward pass found. */
  static double savedInAFunction(Operation op) {
    return op.code() == OpCode.MAX_POOL_GRADIENT ? 2 * ofKernels(op) : 0;
  }

  private static double ofProducts(double multiplications) {
    return 2 + multiplications / 85_000 + (multiplications > 8 * MIN_SHARED ? SHARING : 0);
  }

  /**
   * The work of XLA's code on a CPU, among other ops. It is far slower on those that are not
   * listed.
   */
  static double ofXla(Operation op) {
    if (op.dtype().isHalf()) {
      return NEVER;
    }
    double size = isWork(op) ? size(op) : 0;
    double functions = op.dtype() == DType.FLOAT32 ? size / FUNCTION : NEVER;
    return switch (op.code()) {
      case MATMUL, MATMUL_TRANSPOSED -> op.dtype() == DType.FLOAT32 ? ofXlaProduct(op) : NEVER;
      case EXP, LOG, TANH, ERF, SIGMOID, GELU_TANH -> functions;
      case ERFC, GELU, GELU_TANH_GRADIENT -> 2 * functions;
      case LAYER_NORM_GRADIENT, RMS_NORM_GRADIENT -> 4 + 6 * functions;
      case SOFTMAX, LOG_SOFTMAX, LAYER_NORM, RMS_NORM -> 2 + 3 * functions;
      case SUM, MEAN, MAX, MIN -> 1 + size / FUNCTION;
      case TRANSPOSE -> size / FUNCTION;
      case CONCATENATE, UPDATE, TAKE, GATHER, WHERE -> size / PASS;
      case RESHAPE, VIEW, FILL, RANGE, CAST, BROADCAST, SLICE, ASSERT -> size / PASS / 4;
      case NEGATIVE, ABS, FLOOR, CEIL, ROUND, SIGN, SQRT, RSQRT, RELU -> size / PASS / 4;
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MAXIMUM, MINIMUM -> size / PASS / 4;
      case EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, IS_NAN, IS_INF, IS_FINITE -> size / PASS / 4;
      case AND, OR, XOR, NOT, LEFT_SHIFT, RIGHT_SHIFT -> size / PASS / 4;
      default -> NEVER;
    };
  }

  /** It runs a batch of products on one thread, and copies a matrix to transpose it. */
  private static double ofXlaProduct(Operation op) {
    TensorType right = op.input(1);
    double multiplications = Layers.products(op);
    Attributes.Transposed which = Layers.transposed(op);
    double copied =
        (which.left() ? (double) op.input(0).size() : 0)
            + (which.right() && multiplications > (double) right.size()
                ? (double) right.size()
                : 0);
    return 1
        + multiplications / (right.size(0, right.rank() - 2) > 1 ? 34_000 : 72_000)
        + (double) right.size() / PASS
        + copied / 1_500;
  }

  static double compiling(List<Operation> cluster) {
    return 30_000 + 2_500.0 * cluster.stream().filter(Costs::isWork).mapToInt(Costs::kernels).sum();
  }
}
