package io.isomer.internal.dense;

import io.isomer.internal.host.JavaData;
import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.nio.DoubleBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a step that an engine lacks: reads its inputs, computes in doubles, and hands the result
 * back.
 */
public final class OnHost {
  private OnHost() {}

  public static Value run(Operation step, Value[] inputs) {
    TensorType type = step.result();
    int parts = type.dtype().isComplex() ? 2 : 1;
    Checks.indexable(2 * Math.max(type.size(), inputs[0].size()));
    DoubleBuffer result = DoubleBuffer.allocate((int) type.size() * parts);
    TensorType first = step.input(0);
    boolean byRows =
        step.code() == OpCode.REAL_FFT
            || step.code() == OpCode.INVERSE_REAL_FFT
            || (step.code() == OpCode.FFT && step.axes().length == 1);
    int rows = byRows ? 1 : (int) first.dim(-2);
    List<DoubleBuffer> given = Stream.of(inputs).map(OnHost::read).toList();
    Map<Integer, Fourier> plans = new HashMap<>();
    while (given.get(0).hasRemaining()) {
      List<Matrix> matrices =
          IntStream.range(0, inputs.length)
              .mapToObj(i -> next(given.get(i), rows, step.input(i)))
              .toList();
      for (Matrix part :
          compute(step, matrices, x -> plans.computeIfAbsent(x.columns, Fourier::new).ofRows(x))) {
        put(part, result, parts);
      }
    }
    Value flat =
        JavaData.of(inputs[0].context(), result.array(), null).make().cast(type.dtype().realPart());
    return parts == 1 ? flat.reshape(type.dims()) : flat.view(type.dtype(), type.dims());
  }

  private static List<Matrix> compute(
      Operation step, List<Matrix> inputs, UnaryOperator<Matrix> transform) {
    Matrix a = inputs.get(0);
    int length = (int) step.result().dim(-1);
    return switch (step.code()) {
      case LU -> Triangles.lu(a);
      case CHOLESKY -> List.of(Triangles.cholesky(a));
      case TRIANGULAR_SOLVE ->
          List.of(
              Triangles.solve(
                  a, inputs.get(1), step.attributes(Attributes.Triangle.class).lower()));
      case QR -> Triangles.qr(a);
      case SVD -> Jacobi.svd(a).subList(0, length == a.columns ? 1 : 3);
      case EIGH -> Jacobi.eigh(a);
      case EIG -> Schur.eig(a);
      case FFT ->
          List.of(
              a.rows == 1
                  ? transform.apply(a)
                  : transform.apply(transform.apply(a).transposed()).transposed());
      case REAL_FFT ->
          List.of(
              transform.apply(new Matrix(0, 0, true).like(1, a.columns, a::get)).like(1, length));
      default ->
          List.of(
              transform
                  .apply(a.like(1, length, (i, j) -> mirrored(a, j, length)))
                  .times(1.0 / length));
    };
  }

  /** The whole spectrum backwards, so that the forward transform inverts it. */
  private static Scalar mirrored(Matrix half, int place, int length) {
    return 2 * place % length == 0
        ? Scalar.of(half.get(0, place).re())
        : place < half.columns ? half.get(0, place).conj() : half.get(0, length - place);
  }

  private static DoubleBuffer read(Value x) {
    Value parts = x.dtype().isComplex() ? x.view(x.dtype().realPart(), 2 * x.size()) : x;
    return DoubleBuffer.wrap(new Reader(parts).doubles());
  }

  private static Matrix next(DoubleBuffer values, int rows, TensorType type) {
    boolean complex = type.dtype().isComplex();
    return new Matrix(0, 0, complex)
        .like(
            rows,
            (int) type.dim(-1),
            (i, j) -> new Scalar(values.get(), complex ? values.get() : 0));
  }

  private static void put(Matrix x, DoubleBuffer values, int parts) {
    for (int i = 0; i < x.rows; i++) {
      for (int j = 0; j < x.columns; j++) {
        values.put(x.re[i][j]);
        if (parts == 2) {
          values.put(x.im[i][j]);
        }
      }
    }
  }
}
