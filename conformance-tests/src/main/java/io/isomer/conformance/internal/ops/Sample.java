package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;

import io.isomer.DType;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.spi.TensorType;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The makings of one random call: a dtype, three short lengths, and tensors of that dtype. Wild
 * ones have edge values. Tame ones are for formulas of many steps, whose overflows are left open.
 */
final class Sample {
  final Draw d;
  final DType dtype;
  final int m;
  final int n;
  final int p;

  Sample(Draw d) {
    this.d = d;
    this.dtype =
        d.oneIn(4)
            ? d.dtype()
            : d.pick(
                List.of(
                    DType.FLOAT32,
                    DType.FLOAT32,
                    DType.FLOAT64,
                    DType.FLOAT64,
                    DType.FLOAT16,
                    DType.BFLOAT16));
    this.m = d.between(1, 4);
    this.n = d.between(1, 4);
    this.p = d.between(1, 4);
  }

  HostTensor any(long... dims) {
    return d.tensor(dtype, dims);
  }

  /** Complex numbers stay tame, since their functions are open where they are not finite. */
  HostTensor wild(long... dims) {
    return dtype.isComplex() ? tame(dims) : any(dims);
  }

  HostTensor tame(long... dims) {
    return filled(dtype, dims, i -> uniform(-2, 2));
  }

  HostTensor positive(long... dims) {
    return filled(dtype, dims, i -> uniform(0.05, 1));
  }

  /** Tame, with some NaN. */
  HostTensor gappy(long... dims) {
    boolean gaps = d.oneIn(2);
    return filled(dtype, dims, i -> gaps && d.oneIn(4) ? Double.NaN : uniform(-2, 2));
  }

  /** Tame, in a dtype so fine that no two elements tie. */
  HostTensor distinct(long... dims) {
    return filled(
        dtype.isComplex() || dtype == DType.FLOAT64 ? dtype : DType.FLOAT32,
        dims,
        i -> uniform(-2, 2));
  }

  HostTensor square() {
    return distinct(m, n, n);
  }

  /** Positive definite, by the weight of its diagonal. */
  HostTensor dominant() {
    int parts = dtype.isComplex() ? 2 : 1;
    return filled(
        dtype,
        new long[] {m, n, n},
        i ->
            uniform(-0.5, 0.5)
                + (i % parts == 0 && i / parts % (n * n) % (n + 1) == 0 ? n + 1 : 0));
  }

  HostTensor whole(long least, long most, long... dims) {
    return HostTensor.ofParts(
        TensorType.of(d.oneIn(2) ? DType.INT32 : DType.INT64, dims), i -> d.between(least, most));
  }

  HostTensor flags(long... dims) {
    return d.tensor(DType.BOOL, dims);
  }

  <E> @Nullable E option(Class<E> type) {
    return d.maybe(d.pick(List.of(type.getEnumConstants())));
  }

  List<@Nullable Object> elements() {
    return tamedIfComplex(ElementwiseFamily.drawUnary(d));
  }

  List<@Nullable Object> pair() {
    return tamedIfComplex(ElementwiseFamily.drawBinary(d));
  }

  List<@Nullable Object> integers() {
    return ElementwiseFamily.drawIntegers(d);
  }

  List<@Nullable Object> reduction() {
    return arguments(gappy(d.dim(), n, p), d.maybe(d.axes(3)), d.maybe(true));
  }

  List<@Nullable Object> wildReduction() {
    return ReductionFamily.drawReduction(d);
  }

  private List<@Nullable Object> tamedIfComplex(List<@Nullable Object> values) {
    if (values.stream().anyMatch(value -> value instanceof HostTensor x && x.dtype().isComplex())) {
      values.replaceAll(
          value ->
              value instanceof HostTensor x
                  ? filled(x.dtype(), x.type().dims(), i -> uniform(-2, 2))
                  : 1.5);
    }
    return values;
  }

  private double uniform(double least, double most) {
    return least + (most - least) * d.between(0, 1 << 30) / (1 << 30);
  }

  private HostTensor filled(DType type, long[] dims, IntToDoubleFunction value) {
    if (!FloatFormat.covers(type)) {
      return type.isInteger()
          ? HostTensor.ofParts(
              TensorType.of(type, dims), i -> Math.round(3 * Math.abs(value.applyAsDouble(i))))
          : d.tensor(type, dims);
    }
    return HostTensor.ofParts(
        TensorType.of(type, dims), i -> FloatFormat.of(type).encode(value.applyAsDouble(i)));
  }
}
