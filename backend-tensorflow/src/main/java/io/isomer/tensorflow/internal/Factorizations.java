package io.isomer.tensorflow.internal;

import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.List;

/** The kernels for matrices, and for Fourier transforms. */
final class Factorizations {
  private Factorizations() {}

  static List<Node> kernels(KernelBuilder builder, Operation operation, Node[] in) {
    Node x = in[0];
    DType dtype = x.dtype();
    TensorType type = operation.input(0);
    return switch (operation.code()) {
      case CHOLESKY -> List.of(x.apply("Cholesky"));
      case TRIANGULAR_SOLVE ->
          builder
              .kernel("MatrixTriangularSolve", in)
              .with("lower", operation.attributes(Attributes.Triangle.class).lower())
              .runAll(dtype);
      case LU -> builder.attempt(() -> lu(x), () -> luOfAny(x, type));
      case QR -> new Householder(operation).qr(x);
      case SVD -> new Householder(operation).svd(x);
      case EIGH -> builder.kernel("SelfAdjointEigV2", x).runAll(dtype, dtype);
      case EIG ->
          eig(x.convert(DType.COMPLEX128)).stream().map(part -> part.convert(dtype)).toList();
      default -> List.of(fourier(x, operation));
    };
  }

  /**
   * In complex128, since close eigenvalues can lose half of their digits. The kernel does not
   * scale.
   */
  private static List<Node> eig(Node x) {
    DType dtype = x.dtype();
    Node scale = Householder.scale(x, 2, -2, -1);
    List<Node> factors =
        x.builder()
            .kernel("Eig", Householder.over(x, scale))
            .with("Tout", dtype)
            .runAll(dtype, dtype);
    Node ofValues = scale.reduce("Max", new int[] {-1}, false).convert(dtype);
    return List.of(factors.get(0).apply("Mul", ofValues), factors.get(1));
  }

  private static List<Node> lu(Node x) {
    return x.builder().kernel("Lu", x).runAll(x.dtype(), DType.INT32);
  }

  /** Lu fails on a singular matrix, so those are found first, and give zeros. */
  private static List<Node> luOfAny(Node x, TensorType type) {
    KernelBuilder builder = x.builder();
    long n = type.dim(-1);
    Node matrices = x.reshape(-1, n, n);
    Node logarithms =
        builder.kernel("LogMatrixDeterminant", matrices).runAll(x.dtype(), x.dtype()).get(1);
    Node regular = logarithms.convert(x.dtype().realPart()).test("IsFinite").reshape(-1, 1, 1);
    Node indices = builder.counting(DType.INT64, n);
    Node identity =
        indices.reshape(n, 1).test("Equal", indices).convert(DType.FLOAT32).convert(x.dtype());
    List<Node> factors = lu(regular.select(matrices, identity));
    return List.of(
        regular
            .select(factors.get(0), builder.bits(DType.FLOAT32, 0).convert(x.dtype()))
            .reshape(type.dims()),
        factors.get(1).reshape(Arrays.copyOf(type.dims(), type.rank() - 1)));
  }

  private static Node fourier(Node x, Operation operation) {
    KernelBuilder builder = x.builder();
    TensorType result = operation.result();
    return switch (operation.code()) {
      case REAL_FFT ->
          builder
              .kernel("RFFT", x, builder.ints((int) operation.input(0).dim(-1)))
              .with("Tcomplex", result.dtype())
              .run(result.dtype());
      case INVERSE_REAL_FFT ->
          builder
              .kernel("IRFFT", x, builder.ints((int) result.dim(-1)))
              .with("Treal", result.dtype())
              .run(result.dtype());
      default -> x.apply(operation.axes().length == 1 ? "FFT" : "FFT2D");
    };
  }
}
