package io.isomer.tensorflow.internal;

import static io.isomer.tensorflow.internal.Elementwise.binary;
import static io.isomer.tensorflow.internal.Elementwise.broadcasting;
import static io.isomer.tensorflow.internal.Elementwise.comparison;
import static io.isomer.tensorflow.internal.Elementwise.parts;
import static io.isomer.tensorflow.internal.Elementwise.test;
import static io.isomer.tensorflow.internal.Elementwise.unary;
import static io.isomer.tensorflow.internal.Reductions.sumsWell;

import io.isomer.DType;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table from operations to TensorFlow. backend-api decomposes an op that has no row: still in
 * TensorFlow, on the same device.
 */
final class Kernels {
  /** The rank up to which every kernel broadcasts, slices and pads. */
  static final int NATIVE_RANK = 5;

  /** The kernels that make one operation. */
  interface Lowering {
    Node lower(KernelBuilder builder, Operation operation, Node[] inputs);

    default List<Node> lowerAll(KernelBuilder builder, Operation operation, Node[] inputs) {
      return List.of(lower(builder, operation, inputs));
    }
  }

  /** The kernels of an operation with several results. */
  interface Several extends Lowering {
    @Override
    List<Node> lowerAll(KernelBuilder builder, Operation operation, Node[] inputs);

    @Override
    default Node lower(KernelBuilder builder, Operation operation, Node[] inputs) {
      return lowerAll(builder, operation, inputs).get(0);
    }
  }

  private Kernels() {}

  static @Nullable Lowering of(Operation operation, Device device) {
    Lowering row = elementwise(operation.code(), operation.dtype());
    row = row != null ? row : moving(operation);
    return row != null ? row : combining(operation, device);
  }

  private static @Nullable Lowering elementwise(OpCode code, DType dtype) {
    boolean bool = dtype == DType.BOOL;
    boolean floats = dtype == DType.FLOAT32 || dtype == DType.FLOAT64;
    boolean integers = dtype.isInteger();
    // TensorFlow's complex product and quotient treat an infinity by its position in the tensor.
    boolean real = floats || integers || dtype.isHalf();
    return switch (code) {
      case ADD -> binary("AddV2");
      case SUBTRACT -> binary("Sub");
      case NEGATIVE -> (builder, op, in) -> Elementwise.negative(in[0]);
      case MULTIPLY -> when(real, binary("Mul"));
      case DIVIDE -> when(real, binary(Elementwise::divide));
      case ABS -> when(real, unary("Abs"));
      case MAXIMUM -> when(real, binary("Maximum"));
      case MINIMUM -> when(real, binary("Minimum"));
      case RELU -> when(real, (builder, op, in) -> Elementwise.relu(in[0]));
      case SIGN -> when(floats || dtype.isSignedInteger(), unary("Sign"));
      case FLOOR_DIVIDE ->
          floats
              ? binary(Elementwise::floorDivideFloats)
              : when(integers, binary((a, b) -> Elementwise.divideIntegers(a, b, "FloorDiv")));
      case MOD ->
          floats
              ? binary("FloorMod")
              : when(integers, binary((a, b) -> Elementwise.divideIntegers(a, b, "FloorMod")));
      case POWER -> floats ? binary(Powers::floats) : when(integers, binary(Powers::integers));
      case ATAN2 -> when(floats, binary((a, b) -> a.flushed().apply("Atan2", b.flushed())));
      case FLOOR -> when(floats, unary("Floor"));
      case CEIL -> when(floats, unary("Ceil"));
      case ROUND -> when(floats, unary("Rint"));
      case SQRT -> when(floats, unary("Sqrt"));
      case RSQRT -> when(floats, unary("Rsqrt"));
      case EXP -> when(floats, unary("Exp"));
      case EXPM1 -> when(floats, unary("Expm1"));
      case LOG -> when(floats, unary("Log"));
      case LOG1P -> when(floats, unary("Log1p"));
      case SIN -> when(floats, unary("Sin"));
      case COS -> when(floats, unary("Cos"));
      case TANH -> when(floats, unary("Tanh"));
      case ERF -> when(floats, (builder, op, in) -> Elementwise.erf(in[0]));
      case ERFC -> when(floats, unary("Erfc"));
      case SIGMOID -> when(floats, unary("Sigmoid"));
      case GELU -> when(dtype == DType.FLOAT32, (builder, op, in) -> Gelu.exact(in[0]));
      case GELU_TANH -> when(floats, (builder, op, in) -> Gelu.byTanh(in[0]));
      case GELU_TANH_GRADIENT -> when(floats, binary(Gelu::gradient));
      case IS_NAN -> when(floats, test("IsNan"));
      case IS_INF -> when(floats, test("IsInf"));
      case IS_FINITE -> when(floats, test("IsFinite"));
      case EQUAL -> comparison("Equal");
      case NOT_EQUAL -> comparison("NotEqual");
      case LESS -> when(real, comparison("Less"));
      case LESS_EQUAL -> when(real, comparison("LessEqual"));
      case AND -> binary(bool ? "LogicalAnd" : "BitwiseAnd");
      case OR -> binary(bool ? "LogicalOr" : "BitwiseOr");
      case XOR -> binary(bool ? "NotEqual" : "BitwiseXor");
      case NOT -> unary(bool ? "LogicalNot" : "Invert");
      case LEFT_SHIFT -> when(integers, binary((a, b) -> Elementwise.shift(a, b, "LeftShift")));
      case RIGHT_SHIFT -> when(integers, binary((a, b) -> Elementwise.shift(a, b, "RightShift")));
      case REAL -> parts("Real");
      case IMAG -> parts("Imag");
      case COMPLEX -> broadcasting(parts("Complex"));
      case ASSERT ->
          (builder, op, in) -> {
            builder.require(in[0]);
            return in[0];
          };
      case WHERE -> broadcasting((builder, op, in) -> Moves.where(in, op));
      default -> null;
    };
  }

  private static @Nullable Lowering moving(Operation operation) {
    DType dtype = operation.dtype();
    boolean real = !dtype.isComplex() && !operation.result().dtype().isComplex();
    boolean lowRank = operation.result().rank() <= NATIVE_RANK;
    return switch (operation.code()) {
      case RESHAPE -> (builder, op, in) -> in[0].reshape(op.result().dims());
      case VIEW -> (builder, op, in) -> Moves.view(in[0], op.input(0), op.result());
      case CAST ->
          when(real, (builder, op, in) -> Casts.exact(in[0], op.input(0), op.result().dtype()));
      case FILL -> (builder, op, in) -> Creation.fill(builder, op);
      case RANGE -> when(real, (builder, op, in) -> Creation.range(builder, op));
      case TRANSFER -> (builder, op, in) -> builder.transfer(in[0]);
      case TRANSPOSE -> (builder, op, in) -> Moves.run(in[0], "Transpose", builder.ints(op.axes()));
      case BROADCAST -> (builder, op, in) -> Moves.broadcast(in[0], op.input(0), op.result());
      case CONCATENATE -> (builder, op, in) -> Moves.concatenate(in, op.axis());
      case SLICE -> (builder, op, in) -> Moves.slice(in[0], op);
      case PAD -> when(lowRank, (builder, op, in) -> Moves.pad(in[0], in[1], op));
      case TILE ->
          when(lowRank && dtype != DType.UINT16, (builder, op, in) -> Moves.tile(in[0], op));
      case UPDATE ->
          when(
              lowRank && dtype != DType.STRING,
              (builder, op, in) -> Moves.update(in[0], in[1], in[2], op));
      case TAKE -> (builder, op, in) -> Gathers.take(in[0], in[1], op);
      case GATHER -> (builder, op, in) -> Gathers.gather(in[0], in[1], op.axis());
      case TAKE_ALONG_AXIS ->
          (builder, op, in) -> Gathers.gatherAlongAxis(in[0], Gathers.checked(in[1], op), op);
      case GATHER_ALONG_AXIS -> (builder, op, in) -> Gathers.gatherAlongAxis(in[0], in[1], op);
      default -> null;
    };
  }

  private static @Nullable Lowering combining(Operation operation, Device device) {
    DType dtype = operation.dtype();
    boolean floats = dtype == DType.FLOAT32 || dtype == DType.FLOAT64;
    boolean wide = floats || dtype.isInteger();
    // cuBLAS and cuDNN add the products of 16-bit floats in float32; a CPU does not.
    boolean halfOnGpu = dtype.isHalf() && device.gpu();
    Lowering matmul = (builder, op, in) -> Layers.matmul(in[0], in[1], op);
    Lowering slide = (builder, op, in) -> Layers.slide(in, op);
    Lowering slideBack = (builder, op, in) -> WindowGradients.run(in, op);
    return switch (operation.code()) {
      case SUM ->
          when(
              dtype.isInteger() || ((floats || dtype.isComplex()) && sumsWell(operation)),
              Reductions.by("Sum"));
      case CUMSUM ->
          when(
              dtype.isInteger() || ((floats || dtype.isComplex()) && sumsWell(operation)),
              (builder, op, in) -> Reductions.cumsum(in[0], op));
      case MEAN -> when(floats && sumsWell(operation), Reductions::mean);
      case PROD -> when(wide, Reductions.by("Prod"));
      case MAX -> dtype == DType.BOOL ? Reductions.by("Any") : when(wide, Reductions.by("Max"));
      case MIN -> dtype == DType.BOOL ? Reductions.by("All") : when(wide, Reductions.by("Min"));
      case ARGMAX, ARGMIN -> when(wide, (builder, op, in) -> Ordering.search(in[0], op));
      case ARGSORT, TOP_K -> when(wide, (builder, op, in) -> Ordering.order(in[0], op));
      case MATMUL ->
          when(wide || dtype.isComplex() || (halfOnGpu && device.has("MatMul", dtype)), matmul);
      // The batched kernel would conjugate complex numbers too.
      case MATMUL_TRANSPOSED -> when(floats || (halfOnGpu && device.has("MatMul", dtype)), matmul);
      // On some processors, oneDNN's gives 0 beside a NaN.
      case SOFTMAX ->
          when(
              floats && isOverLastAxis(operation) && !device.maySwapKernels(),
              (builder, op, in) -> OneDnn.softmax(in[0], op.result()));
      case LAYER_NORM, RMS_NORM ->
          when(Norm.takes(operation), (builder, op, in) -> new Norm(op).forward(in));
      case LAYER_NORM_GRADIENT, RMS_NORM_GRADIENT ->
          when(Norm.takes(operation), (Several) (builder, op, in) -> new Norm(op).gradient(in));
      case LOG_SOFTMAX -> when(floats && isOverLastAxis(operation), unary("LogSoftmax"));
      case CONV ->
          when(
              (floats
                      || (halfOnGpu
                          && device.has("Conv2D", dtype)
                          && !Layers.isDepthwise(operation)))
                  && Layers.hasKernel(operation),
              slide);
      case MAX_POOL -> when(floats && Layers.hasKernel(operation), slide);
      case AVERAGE_POOL ->
          when(floats && Layers.hasKernel(operation) && sumsWell(operation), slide);
      case CONV_INPUT_GRADIENT, CONV_KERNEL_GRADIENT ->
          when(
              (floats
                      || (halfOnGpu
                          && device.has("Conv2D", dtype)
                          && !Layers.isDepthwise(WindowGradients.forward(operation))))
                  && WindowGradients.hasKernel(operation, device),
              slideBack);
      case MAX_POOL_GRADIENT, AVERAGE_POOL_GRADIENT ->
          when(floats && WindowGradients.hasKernel(operation, device), slideBack);
      case LU, CHOLESKY, TRIANGULAR_SOLVE, QR, SVD, EIGH, EIG, FFT, REAL_FFT, INVERSE_REAL_FFT ->
          (Several) Factorizations::kernels;
      // The kernel gives float32 whatever it is given.
      case RESIZE ->
          when(
              dtype == DType.FLOAT32
                  && Math.max(operation.input(0).size(), operation.result().size())
                      < Integer.MAX_VALUE,
              (builder, op, in) -> Layers.resize(in[0], op.result()));
      case SCATTER ->
          when(
              Scatters.hasKernel(operation, device),
              (builder, op, in) -> Scatters.run(in[0], in[1], op));
      // Threefry, or a code from a later backend-api.
      default -> null;
    };
  }

  private static boolean isOverLastAxis(Operation operation) {
    return Arrays.equals(operation.axes(), new int[] {operation.result().rank() - 1});
  }

  private static @Nullable Lowering when(boolean taken, Lowering lowering) {
    return taken ? lowering : null;
  }
}
