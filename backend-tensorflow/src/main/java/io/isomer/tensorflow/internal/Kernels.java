package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The table from operations to TensorFlow: what is taken, and who lowers it. */
final class Kernels {
  /** The rank up to which every kernel broadcasts, slices and pads. */
  static final int NATIVE_RANK = 5;

  /**
   * Up to here any order keeps the bound of a sum. Past it, backend-api splits what is declined.
   */
  static final int MOST_TERMS_IN_TURN = 1024;

  private Kernels() {}

  /**
   * What is declined, backend-api composes from the rest: still in TensorFlow, on the same device.
   */
  static boolean cover(Operation operation, Device device) {
    DType dtype = operation.dtype();
    boolean wideFloat = dtype == DType.FLOAT32 || dtype == DType.FLOAT64;
    boolean wide = wideFloat || dtype.isInteger();
    return switch (operation.code()) {
      case RESHAPE,
          VIEW,
          FILL,
          TRANSFER,
          TRANSPOSE,
          BROADCAST,
          CONCATENATE,
          SLICE,
          TAKE,
          TAKE_ALONG_AXIS,
          WHERE,
          EQUAL,
          NOT_EQUAL,
          AND,
          OR,
          XOR,
          NOT,
          ADD,
          SUBTRACT,
          NEGATIVE,
          REAL,
          IMAG,
          COMPLEX ->
          true;
      case CAST, RANGE -> !dtype.isComplex() && !operation.result().dtype().isComplex();
      case PAD -> operation.result().rank() <= NATIVE_RANK;
      case TILE -> operation.result().rank() <= NATIVE_RANK && dtype != DType.UINT16;
      // TensorFlow's complex product and quotient treat an infinity by its position in the tensor.
      case MULTIPLY, DIVIDE, ABS, MAXIMUM, MINIMUM, RELU, LESS, LESS_EQUAL ->
          wide || dtype.isHalf();
      case SIGN -> wideFloat || dtype.isSignedInteger();
      case FLOOR,
          CEIL,
          ROUND,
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
          ATAN2,
          IS_NAN,
          IS_INF,
          IS_FINITE ->
          wideFloat;
      case MEAN -> wideFloat && sumsWell(operation);
      case FLOOR_DIVIDE,
          MOD,
          POWER,
          LEFT_SHIFT,
          RIGHT_SHIFT,
          PROD,
          ARGMAX,
          ARGMIN,
          ARGSORT,
          TOP_K ->
          wide;
      case SUM, CUMSUM ->
          dtype.isInteger() || ((wideFloat || dtype.isComplex()) && sumsWell(operation));
      case MATMUL -> wide || dtype.isComplex();
      case MAX, MIN -> wide || dtype == DType.BOOL;
      case SOFTMAX, LOG_SOFTMAX ->
          wideFloat && Arrays.equals(operation.axes(), new int[] {operation.result().rank() - 1});
      case CONV, MAX_POOL -> wideFloat && Layers.hasKernel(operation);
      case AVERAGE_POOL -> wideFloat && Layers.hasKernel(operation) && sumsWell(operation);
      case CONV_INPUT_GRADIENT, CONV_KERNEL_GRADIENT, MAX_POOL_GRADIENT, AVERAGE_POOL_GRADIENT ->
          wideFloat && WindowGradients.hasKernel(operation, device);
      case SCATTER -> Scatters.hasKernel(operation, device);
      // Threefry, or a code from a later backend-api.
      default -> false;
    };
  }

  /** The kernels add pairwise along the last axes, and term by term anywhere else. */
  private static boolean sumsWell(Operation operation) {
    TensorType input = operation.input(0);
    long terms = input.size() / operation.result().size();
    return switch (operation.code()) {
      case CUMSUM ->
          operation.dtype() == DType.FLOAT32 || input.dim(operation.axis()) <= MOST_TERMS_IN_TURN;
      case AVERAGE_POOL ->
          operation.dtype() == DType.FLOAT64 || Layers.windowSize(operation) <= MOST_TERMS_IN_TURN;
      default ->
          terms <= MOST_TERMS_IN_TURN || input.size(operation.axes()[0], input.rank()) == terms;
    };
  }

  static Node run(Steps steps, Operation operation, Node[] inputs) {
    TensorType result = operation.result();
    return switch (operation.code()) {
      case RESHAPE -> inputs[0].reshape(result.dims());
      case VIEW -> Moves.view(inputs[0], operation.input(0), result);
      case CAST -> Casts.exact(inputs[0], operation.input(0), result.dtype());
      case FILL -> Creation.fill(steps, operation);
      case RANGE -> Creation.range(steps, operation);
      case TRANSFER -> steps.transfer(inputs[0]);
      case TRANSPOSE -> Moves.run(inputs[0], "Transpose", steps.ints(operation.axes()));
      case BROADCAST -> Moves.broadcast(inputs[0], operation.input(0), result);
      case CONCATENATE -> Moves.concatenate(inputs, operation.axis());
      case SLICE -> Moves.slice(inputs[0], operation);
      case PAD -> Moves.pad(inputs[0], inputs[1], operation);
      case TILE ->
          Moves.run(
              inputs[0],
              "Tile",
              steps.longs(
                  IntStream.range(0, result.rank())
                      .mapToLong(axis -> result.dim(axis) / operation.input(0).dim(axis))
                      .toArray()));
      case TAKE -> Gathers.take(inputs[0], inputs[1], operation);
      case TAKE_ALONG_AXIS -> Gathers.takeAlongAxis(inputs[0], inputs[1], operation);
      case SUM, PROD, MEAN, MAX, MIN ->
          inputs[0].reduce(
              reducer(operation), operation.axes(), result.rank() == operation.input(0).rank());
      case CUMSUM -> cumsum(inputs[0], operation);
      case ARGMAX, ARGMIN -> Ordering.search(inputs[0], operation);
      case ARGSORT, TOP_K -> Ordering.order(inputs[0], operation);
      case MATMUL -> Layers.matmul(inputs[0], inputs[1], operation);
      case SOFTMAX -> inputs[0].apply("Softmax");
      case LOG_SOFTMAX -> inputs[0].apply("LogSoftmax");
      case CONV, MAX_POOL, AVERAGE_POOL -> Layers.slide(inputs, operation);
      case CONV_INPUT_GRADIENT, CONV_KERNEL_GRADIENT, MAX_POOL_GRADIENT, AVERAGE_POOL_GRADIENT ->
          WindowGradients.run(inputs, operation);
      case SCATTER -> Scatters.run(inputs[0], inputs[1], operation);
      default -> Elementwise.run(operation, inputs);
    };
  }

  private static Node cumsum(Node x, Operation operation) {
    boolean isLong =
        x.dtype() == DType.FLOAT32 && operation.input(0).dim(operation.axis()) > MOST_TERMS_IN_TURN;
    return x.convert(isLong ? DType.FLOAT64 : x.dtype())
        .spend()
        .apply("Cumsum", x.steps().int32(operation.axis()))
        .spend()
        .convert(x.dtype());
  }

  private static String reducer(Operation operation) {
    boolean bool = operation.dtype() == DType.BOOL;
    return switch (operation.code()) {
      case SUM -> "Sum";
      case PROD -> "Prod";
      case MEAN -> "Mean";
      case MAX -> bool ? "Any" : "Max";
      default -> bool ? "All" : "Min";
    };
  }
}
