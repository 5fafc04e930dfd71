package io.isomer.tensorflow.internal;

import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.List;

/**
 * Rough times in microseconds, from the types of an op alone, as measured on two cores. They choose
 * how a program runs, which must not depend on the clock.
 */
final class Costs {
  /** What TensorFlow takes to start one kernel for Java. */
  static final double KERNEL = 4;

  /** What it takes to start a function that XLA compiled. */
  static final double XLA_CALL = 16;

  /** What it takes to hand any other function to a thread of its own, and to wake the caller. */
  static final double FUNCTION_CALL = 60;

  private static final double ELEMENTS = 5_000;
  private static final double MULTIPLICATIONS = 80_000;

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
      case LAYER_NORM, RMS_NORM -> 9;
      default -> 1;
    };
  }

  /** The time of its own kernels. */
  static double alone(Operation operation) {
    double multiplications =
        switch (operation.code()) {
          case MATMUL, MATMUL_TRANSPOSED -> Layers.products(operation);
          case CONV -> Layers.convolved(operation);
          case CONV_INPUT_GRADIENT, CONV_KERNEL_GRADIENT ->
              Layers.convolved(WindowGradients.forward(operation));
          default -> 0;
        };
    return savedByXla(operation) + multiplications / MULTIPLICATIONS;
  }

  /** The starts of its kernels, and their passes over memory. */
  static double savedByXla(Operation operation) {
    return kernels(operation)
        * (KERNEL + (isWork(operation) ? (double) operation.result().size() / ELEMENTS : 0));
  }

  static double compiling(List<Operation> cluster) {
    return 30_000 + 2_500.0 * cluster.stream().filter(Costs::isWork).mapToInt(Costs::kernels).sum();
  }
}
