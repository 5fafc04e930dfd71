package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.List;

/** The kernels for matrices, and for Fourier transforms. */
final class Factorisations {
  private Factorisations() {}

  static Node lower(Steps steps, Operation operation, Node[] in) {
    Node x = in[0];
    DType dtype = x.dtype();
    TensorType result = operation.result();
    TensorType type = operation.input(0);
    return switch (operation.code()) {
      case CHOLESKY -> x.apply("Cholesky");
      case TRIANGULAR_SOLVE ->
          steps
              .kernel("MatrixTriangularSolve", in)
              .with("lower", operation.attributes(Attributes.Triangle.class).lower())
              .run();
      case LU -> steps.attempt(() -> lu(x, result), () -> luOfAny(x, type, result));
      case QR -> new Householder(type, result).qr(x);
      case SVD -> new Householder(type, result).svd(x);
      case EIGH -> packed(steps.kernel("SelfAdjointEigV2", x).runAll(dtype, dtype), result);
      case EIG -> eig(x.convert(DType.COMPLEX128), result);
      default -> fourier(x, operation);
    };
  }

  /**
   * In complex128, since close eigenvalues can lose half of their digits. The kernel does not
   * scale.
   */
  private static Node eig(Node x, TensorType result) {
    DType dtype = x.dtype();
    Node scale = Householder.scale(x, 2, -2, -1);
    List<Node> factors =
        x.steps()
            .kernel("Eig", Householder.over(x, scale))
            .with("Tout", dtype)
            .runAll(dtype, dtype);
    Node ofValues = scale.reduce("Max", new int[] {-1}, false).convert(dtype);
    return packed(List.of(factors.get(0).apply("Mul", ofValues), factors.get(1)), result);
  }

  private static Node lu(Node x, TensorType result) {
    return packed(x.steps().kernel("Lu", x).runAll(x.dtype(), DType.INT32), result);
  }

  /** Lu fails on a singular matrix, so those are found first, and give zeros. */
  private static Node luOfAny(Node x, TensorType type, TensorType result) {
    Steps steps = x.steps();
    long n = type.dim(-1);
    Node matrices = x.reshape(-1, n, n);
    Node logarithms =
        steps.kernel("LogMatrixDeterminant", matrices).runAll(x.dtype(), x.dtype()).get(1);
    Node regular = logarithms.convert(x.dtype().realPart()).test("IsFinite").reshape(-1, 1);
    Node places = steps.counting(DType.INT64, n);
    Node identity =
        places.reshape(n, 1).test("Equal", places).convert(DType.FLOAT32).convert(x.dtype());
    TensorType rows = TensorType.of(x.dtype(), result.size() / result.dim(-1), result.dim(-1));
    Node factors = lu(regular.reshape(-1, 1, 1).select(matrices, identity), rows);
    Node isOrder =
        steps.int64(n * n).test("LessEqual", steps.counting(DType.INT64, result.dim(-1)));
    return regular
        .apply("LogicalOr", isOrder)
        .select(factors, steps.bits(DType.FLOAT32, 0).convert(x.dtype()))
        .reshape(result.dims());
  }

  static Node packed(List<Node> parts, TensorType result) {
    return Moves.concatenate(
            parts.stream()
                .map(
                    part ->
                        part.convert(result.dtype()).reshape(result.size() / result.dim(-1), -1))
                .toArray(Node[]::new),
            1)
        .reshape(result.dims());
  }

  private static Node fourier(Node x, Operation operation) {
    Steps steps = x.steps();
    TensorType result = operation.result();
    return switch (operation.code()) {
      case REAL_FFT ->
          steps
              .kernel("RFFT", x, steps.ints((int) operation.input(0).dim(-1)))
              .with("Tcomplex", result.dtype())
              .run(result.dtype());
      case INVERSE_REAL_FFT ->
          steps
              .kernel("IRFFT", x, steps.ints((int) result.dim(-1)))
              .with("Treal", result.dtype())
              .run(result.dtype());
      default -> x.apply(operation.axes().length == 1 ? "FFT" : "FFT2D");
    };
  }
}
