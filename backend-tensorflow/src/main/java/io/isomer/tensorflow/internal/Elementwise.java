package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.function.BinaryOperator;

/** Element-wise operations. */
final class Elementwise {
  private Elementwise() {}

  static Kernels.Lowering unary(String kernel) {
    return (builder, operation, in) -> in[0].apply(kernel);
  }

  static Kernels.Lowering test(String kernel) {
    return (builder, operation, in) -> in[0].test(kernel);
  }

  static Kernels.Lowering binary(String kernel) {
    return broadcasting((builder, operation, in) -> in[0].apply(kernel, in[1]));
  }

  static Kernels.Lowering comparison(String kernel) {
    return broadcasting((builder, operation, in) -> in[0].test(kernel, in[1]));
  }

  static Kernels.Lowering binary(BinaryOperator<Node> formula) {
    return broadcasting((builder, operation, in) -> formula.apply(in[0], in[1]));
  }

  /** Past the kernels' rank, the inputs are broadcast first, and made flat. */
  static Kernels.Lowering broadcasting(Kernels.Lowering formula) {
    return (builder, operation, inputs) -> {
      TensorType result = operation.result();
      if (result.rank() <= Kernels.NATIVE_RANK) {
        return formula.lower(builder, operation, inputs);
      }
      Node[] flat = new Node[inputs.length];
      Arrays.setAll(
          flat,
          i ->
              operation.input(i).rank() == 0
                  ? inputs[i]
                  : operation.input(i).size() == 1
                      ? inputs[i].reshape()
                      : Moves.broadcast(inputs[i], operation.input(i), result)
                          .reshape(result.size()));
      return formula.lower(builder, operation, flat).reshape(result.dims());
    };
  }

  /** A kernel between complex numbers and their parts. */
  static Kernels.Lowering parts(String kernel) {
    return (builder, operation, in) ->
        builder
            .kernel(kernel, in)
            .with("Tout", operation.result().dtype())
            .run(operation.result().dtype());
  }

  static Node negative(Node x) {
    return x.dtype().isUnsignedInteger() ? x.integer(0).apply("Sub", x) : x.apply("Neg");
  }

  /**
   * XLA's float32 division is approximate on a GPU, so that x / x may be below 1. A float64
   * quotient rounds to the right one, and the barrier keeps the compiler from narrowing it again.
   */
  static Node divide(Node a, Node b) {
    if (!a.builder().isFused() || !a.builder().device.gpu() || a.dtype() == DType.FLOAT64) {
      return a.apply("RealDiv", b);
    }
    Node wide = a.convert(DType.FLOAT64).apply("RealDiv", b.convert(DType.FLOAT64));
    return Barriers.barrier(wide).convert(a.dtype());
  }

  static Node relu(Node x) {
    return x.builder().has("Relu", x.dtype()) ? x.apply("Relu") : x.apply("Maximum", 0);
  }

  /** The kernel's approximation passes 1 by a rounding or two. */
  static Node erf(Node x) {
    return x.apply("Erf").apply("Minimum", x.real(1)).apply("Maximum", x.real(-1));
  }

  static Node divideIntegers(Node a, Node b, String kernel) {
    return a.builder()
        .attempt(
            () -> a.apply(kernel, b),
            () -> {
              Node zero = b.test("Equal", b.integer(0));
              return zero.select(a.integer(0), a.apply(kernel, zero.select(b.integer(1), b)));
            });
  }

  /** FloorDiv floors the rounded quotient; NumPy starts from the exact remainder. */
  static Node floorDivideFloats(Node a, Node b) {
    Node zero = a.real(0);
    Node remainder = a.apply("Abs").apply("FloorMod", b.apply("Abs")).apply("Mul", a.apply("Sign"));
    Node overshot = remainder.apply("Sign").apply("Mul", b.apply("Sign")).test("Less", zero);
    Node quotient =
        a.apply("Sub", remainder).apply("RealDiv", b).apply("Sub", overshot.convert(a.dtype()));
    Node whole = quotient.apply("Floor");
    Node nearerNext = a.real(0.5).test("Less", quotient.apply("Sub", whole));
    return b.test("Equal", zero)
        .select(a.apply("RealDiv", b), whole.apply("AddV2", nearerNext.convert(a.dtype())));
  }

  /** The kernels clamp the count into the width. Read as unsigned, a negative count is past it. */
  static Node shift(Node x, Node count, String kernel) {
    int width = 8 * x.dtype().itemSize();
    Long known = count.literal();
    if (known != null && Long.compareUnsigned(known, width) < 0) {
      return x.apply(kernel, count);
    }
    Node unsigned = count.bitcast(count.integerType(false));
    if (kernel.equals("RightShift") && x.dtype().isSignedInteger()) {
      return x.apply(kernel, unsigned.apply("Minimum", width - 1).bitcast(x.dtype()));
    }
    return unsigned
        .test("Less", unsigned.integer(width))
        .select(x.apply(kernel, count), x.integer(0));
  }
}
