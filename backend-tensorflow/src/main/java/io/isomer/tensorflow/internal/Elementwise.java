package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;

/** Element-wise operations. */
final class Elementwise {
  private Elementwise() {}

  static Node run(Operation operation, Node[] inputs) {
    TensorType result = operation.result();
    if (inputs.length == 1) {
      return unary(operation, inputs[0]);
    }
    if (result.rank() <= Kernels.NATIVE_RANK) {
      return combine(operation, inputs);
    }
    Node[] flat = new Node[inputs.length];
    Arrays.setAll(
        flat,
        i ->
            operation.input(i).size() == 1
                ? inputs[i].reshape()
                : Moves.broadcast(inputs[i], operation.input(i), result).reshape(result.size()));
    return combine(operation, flat).reshape(result.dims());
  }

  private static Node unary(Operation operation, Node x) {
    return switch (operation.code()) {
      case NEGATIVE ->
          x.dtype().isUnsignedInteger() ? x.integer(0).apply("Sub", x) : x.apply("Neg");
      case NOT -> x.apply(x.dtype() == DType.BOOL ? "LogicalNot" : "Invert");
      case RELU -> x.steps().has("Relu", x.dtype()) ? x.apply("Relu") : x.apply("Maximum", 0);
      case REAL, IMAG ->
          x.steps()
              .kernel(operation.code() == OpCode.REAL ? "Real" : "Imag", x)
              .with("Tout", x.dtype().realPart())
              .run(x.dtype().realPart());
      case IS_NAN -> x.test("IsNan");
      case IS_INF -> x.test("IsInf");
      case IS_FINITE -> x.test("IsFinite");
      case ROUND -> x.apply("Rint");
      case ABS -> x.apply("Abs");
      case SIGN -> x.apply("Sign");
      case FLOOR -> x.apply("Floor");
      case CEIL -> x.apply("Ceil");
      case SQRT -> x.apply("Sqrt");
      case RSQRT -> x.apply("Rsqrt");
      case EXP -> x.apply("Exp");
      case EXPM1 -> x.apply("Expm1");
      case LOG -> x.apply("Log");
      case LOG1P -> x.apply("Log1p");
      case SIN -> x.apply("Sin");
      case COS -> x.apply("Cos");
      case TANH -> x.apply("Tanh");
      // The kernel's approximation passes 1 by a rounding or two.
      case ERF ->
          x.apply("Erf").spend().apply("Minimum", x.real(1)).spend().apply("Maximum", x.real(-1));
      case ERFC -> x.apply("Erfc");
      case SIGMOID -> x.apply("Sigmoid");
      default -> throw new IllegalStateException("no kernel for " + operation);
    };
  }

  private static Node combine(Operation operation, Node[] inputs) {
    Node a = inputs[0];
    Node b = inputs[1];
    boolean bool = a.dtype() == DType.BOOL;
    return switch (operation.code()) {
      case ADD -> a.apply("AddV2", b);
      case SUBTRACT -> a.apply("Sub", b);
      case MULTIPLY -> a.apply("Mul", b);
      case DIVIDE -> a.apply("RealDiv", b);
      case FLOOR_DIVIDE ->
          a.dtype().isFloat() ? floorDivideFloats(a, b) : divideIntegers(a, b, "FloorDiv");
      case MOD -> a.dtype().isFloat() ? a.apply("FloorMod", b) : divideIntegers(a, b, "FloorMod");
      case POWER -> a.dtype().isFloat() ? Powers.floats(a, b) : Powers.integers(a, b);
      case ATAN2 -> a.flushed().spend().apply("Atan2", b.flushed().spend());
      case MAXIMUM -> a.apply("Maximum", b);
      case MINIMUM -> a.apply("Minimum", b);
      case EQUAL -> a.test("Equal", b);
      case NOT_EQUAL -> a.test("NotEqual", b);
      case LESS -> a.test("Less", b);
      case LESS_EQUAL -> a.test("LessEqual", b);
      case AND -> a.apply(bool ? "LogicalAnd" : "BitwiseAnd", b);
      case OR -> a.apply(bool ? "LogicalOr" : "BitwiseOr", b);
      case XOR -> a.apply(bool ? "NotEqual" : "BitwiseXor", b);
      case LEFT_SHIFT -> shift(a, b, "LeftShift", operation);
      case RIGHT_SHIFT -> shift(a, b, "RightShift", operation);
      case COMPLEX ->
          a.steps()
              .kernel("Complex", a, b)
              .with("Tout", operation.result().dtype())
              .run(operation.result().dtype());
      case WHERE -> a.select(b, inputs[2]);
      default -> throw new IllegalStateException("no kernel for " + operation);
    };
  }

  private static Node divideIntegers(Node a, Node b, String kernel) {
    return a.steps()
        .attempt(
            () -> a.apply(kernel, b),
            () -> {
              Node zero = b.test("Equal", b.integer(0));
              return zero.select(a.integer(0), a.apply(kernel, zero.select(b.integer(1), b)));
            });
  }

  /** FloorDiv floors the rounded quotient; NumPy starts from the exact remainder. */
  private static Node floorDivideFloats(Node a, Node b) {
    Node zero = a.real(0);
    Node remainder =
        a.apply("Abs")
            .spend()
            .apply("FloorMod", b.apply("Abs").spend())
            .spend()
            .apply("Mul", a.apply("Sign").spend());
    Node overshot =
        remainder
            .apply("Sign")
            .spend()
            .apply("Mul", b.apply("Sign").spend())
            .spend()
            .test("Less", zero);
    Node quotient =
        a.apply("Sub", remainder.spend())
            .spend()
            .apply("RealDiv", b)
            .spend()
            .apply("Sub", overshot.convert(a.dtype()).spend());
    Node whole = quotient.apply("Floor");
    Node nearerNext = a.real(0.5).test("Less", quotient.spend().apply("Sub", whole).spend());
    return b.test("Equal", zero)
        .select(
            a.apply("RealDiv", b).spend(),
            whole.spend().apply("AddV2", nearerNext.convert(a.dtype()).spend()).spend());
  }

  /** The kernels clamp the count into the width. Read as unsigned, a negative count is past it. */
  private static Node shift(Node x, Node count, String kernel, Operation operation) {
    int width = 8 * x.dtype().itemSize();
    if (!x.steps().device.gpu()
        && operation.input(1).size() == 1
        && Long.compareUnsigned(count.readBits(), width) < 0) {
      return x.apply(kernel, count);
    }
    Node unsigned = count.bitcast(count.integerType(false));
    if (kernel.equals("RightShift") && x.dtype().isSignedInteger()) {
      return x.apply(kernel, unsigned.apply("Minimum", width - 1).bitcast(x.dtype()));
    }
    return unsigned
        .test("Less", unsigned.integer(width))
        .select(x.apply(kernel, count).spend(), x.integer(0));
  }
}
