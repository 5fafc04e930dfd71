package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The Qr and Svd kernels. They add up squares without scaling, and with subnormals flushed, so a
 * column near the square root of the smallest float gets a reflection that is not orthogonal.
 * Graded and low-rank matrices reach that size during elimination. Each result is therefore
 * checked, and a bad one is computed again in float64, with noise that keeps the columns larger.
 */
final class Householder {
  /** The kernels add in sequence, so float32 loses digits in longer columns. */
  private static final int MAX_FLOAT32_ROWS = 512;

  /**
   * The results for a batch.
   *
   * @param factors the factors, in any precision
   * @param error for each matrix, how far the lengths that must be 1 are from it
   */
  private record Attempt(List<Node> factors, Node error) {}

  private final TensorType input;
  private final List<TensorType> results;

  Householder(Operation operation) {
    this.input = operation.input(0);
    this.results = operation.results();
  }

  List<Node> qr(Node x) {
    return checked(x, this::attemptQr, -2);
  }

  List<Node> svd(Node x) {
    return checked(x, this::attemptSvd, -2, -1);
  }

  /** Each column is scaled by a power of two, to a size whose square is far inside the range. */
  private Attempt attemptQr(Node x) {
    DType dtype = x.dtype();
    Node scale = scale(x, dtype.realPart() == DType.FLOAT32 ? 0x1p40 : 0x1p400, -2);
    List<Node> factors = x.builder().kernel("Qr", over(x, scale)).runAll(dtype, dtype);
    return new Attempt(
        List.of(factors.get(0), factors.get(1).apply("Mul", scale.convert(dtype))),
        lengthError(factors.get(0)));
  }

  /** The real power of two that divides the largest element over some axes to about a size. */
  static Node scale(Node x, double size, int... axes) {
    Node largest = sizes(x).reduce("Max", axes, true);
    boolean single = largest.dtype() == DType.FLOAT32;
    return largest
        .bitcast(largest.integerType(true))
        .apply("BitwiseAnd", single ? 0xffL << 23 : 0x7ffL << 52)
        .bitcast(largest.dtype())
        .apply("Mul", largest.real(1 / size))
        .apply("Maximum", largest.real(single ? Float.MIN_NORMAL : Double.MIN_NORMAL));
  }

  /** A complex quotient would square the scale. */
  static Node over(Node x, Node scale) {
    return x.apply("Mul", scale.real(1).apply("RealDiv", scale).convert(x.dtype()));
  }

  private Attempt attemptSvd(Node x) {
    DType dtype = x.dtype();
    boolean vectors = results.size() > 1;
    List<Node> factors =
        x.builder().kernel("Svd", x).with("compute_uv", vectors).runAll(dtype, dtype, dtype);
    return vectors
        ? new Attempt(
            factors, lengthError(factors.get(1)).apply("AddV2", lengthError(factors.get(2))))
        : new Attempt(factors.subList(0, 1), valuesError(factors.get(0), x));
  }

  /** The singular values have the length of the matrix. */
  private Node valuesError(Node found, Node x) {
    Node values = sizes(found).convert(DType.FLOAT64);
    Node unit = scale(values, 1, -1);
    Node elements =
        sizes(x).convert(DType.FLOAT64).reshape(withLast(input.dim(-2) * input.dim(-1)));
    Node own = squaredLength(over(values, unit), -1);
    return own.apply("Sub", squaredLength(over(elements, unit), -1))
        .apply("Abs")
        .apply("RealDiv", own.apply("Maximum", own.real(1)));
  }

  /** The noise is relative to the largest element over some axes. */
  private List<Node> checked(Node x, Function<Node, Attempt> kernel, int... axes) {
    KernelBuilder builder = x.builder();
    DType wide = x.dtype().isComplex() ? DType.COMPLEX128 : DType.FLOAT64;
    Attempt first = kernel.apply(input.dim(-2) > MAX_FLOAT32_ROWS ? x.convert(wide) : x);
    double eps = x.dtype() == wide ? Math.ulp(1.0) : Math.ulp(1f);
    Node error = first.error;
    Node tolerance = error.real(eps * (16 + 4 * Math.sqrt((double) input.dim(-2))));
    Node good = error.test("LessEqual", tolerance);
    return builder.chooseAll(
        good.reshape(-1).reduce("All", new int[] {0}, false),
        () -> rounded(first),
        () ->
            merged(good, rounded(first), rounded(kernel.apply(withNoise(x.convert(wide), axes)))));
  }

  private List<Node> rounded(Attempt attempt) {
    return attempt.factors.stream().map(factor -> factor.convert(input.dtype())).toList();
  }

  /** For each matrix, the factors of the first attempt if those are good. */
  private List<Node> merged(Node good, List<Node> first, List<Node> second) {
    long matrices = input.size(0, input.rank() - 2);
    return IntStream.range(0, results.size())
        .mapToObj(
            i ->
                good.reshape(matrices, 1)
                    .select(first.get(i).reshape(matrices, -1), second.get(i).reshape(matrices, -1))
                    .reshape(results.get(i).dims()))
        .toList();
  }

  /** Moves each element by up to two roundings, and lifts those that are negligible. */
  private Node withNoise(Node x, int[] axes) {
    Node counts =
        x.builder().counting(DType.INT64, input.dim(-2) * input.dim(-1)).convert(DType.FLOAT64);
    Node noise =
        counts
            .apply("Sin")
            .apply("Mul", counts.real(1e4))
            .apply("Sin")
            .reshape(input.dim(-2), input.dim(-1));
    Node sizes = sizes(x);
    Node reach =
        sizes
            .apply("Mul", sizes.real(0x1p-51))
            .apply("Maximum", sizes.reduce("Max", axes, true).apply("Mul", sizes.real(0x1p-200)));
    return x.apply("AddV2", reach.apply("Mul", noise).convert(x.dtype()));
  }

  private long[] withLast(long length) {
    long[] dims = Arrays.copyOf(input.dims(), input.rank() - 1);
    dims[dims.length - 1] = length;
    return dims;
  }

  private static Node lengthError(Node columns) {
    Node lengths = squaredLength(sizes(columns).convert(DType.FLOAT64), -2);
    return lengths.apply("Sub", lengths.real(1)).apply("Abs").reduce("Max", new int[] {-1}, false);
  }

  private static Node squaredLength(Node x, int axis) {
    return x.apply("Mul", x).reduce("Sum", new int[] {axis}, false);
  }

  private static Node sizes(Node x) {
    DType part = x.dtype().realPart();
    return x.dtype().isComplex()
        ? x.builder().kernel("ComplexAbs", x).with("Tout", part).run(part)
        : x.apply("Abs");
  }
}
