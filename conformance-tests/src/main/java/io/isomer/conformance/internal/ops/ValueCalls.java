package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;
import static io.isomer.conformance.internal.ops.Draw.narrowest;

import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Random arguments for creation, conversion and element-wise operations. */
final class ValueCalls {
  private ValueCalls() {}

  static List<@Nullable Object> unary(Draw d) {
    return arguments(d.input(d.computedDtype()));
  }

  static List<@Nullable Object> integer(Draw d) {
    return arguments(d.input(d.integerDtype()));
  }

  static List<@Nullable Object> binary(Draw d) {
    return pair(d, d.input(d.computedDtype()));
  }

  static List<@Nullable Object> integers(Draw d) {
    return pair(d, d.input(d.integerDtype()));
  }

  static List<@Nullable Object> clip(Draw d) {
    HostTensor x = d.input(d.computedDtype());
    return arguments(x, operand(d, x), operand(d, x));
  }

  static List<@Nullable Object> where(Draw d) {
    HostTensor x = d.input(d.dtype());
    List<@Nullable Object> branches = pair(d, x);
    return arguments(
        d.tensor(d.partner(DType.BOOL), d.broadcastable(x.type().dims())),
        branches.get(0),
        branches.get(1));
  }

  static List<@Nullable Object> round(Draw d) {
    return arguments(
        d.input(d.computedDtype()), d.maybe(d.oneIn(8) ? d.between(-400, 400) : d.between(-4, 6)));
  }

  static List<@Nullable Object> cast(Draw d) {
    return arguments(d.input(d.computedDtype()), d.dtype());
  }

  static List<@Nullable Object> converted(Draw d) {
    return arguments(d.input(d.dtype()), d.oneIn(6) ? null : d.dtype());
  }

  static List<@Nullable Object> array(Draw d) {
    DType dtype = d.dtype();
    Object data = d.oneIn(2) ? d.input(dtype) : nested(d, dtype, d.shortShape(d.between(0, 2)), 0);
    return arguments(
        data,
        d.maybe(d.partner(dtype)),
        d.seldom(d.invalid() ? d.between(63, 65) : d.between(0, 4)));
  }

  static List<@Nullable Object> arange(Draw d) {
    int length = d.oneIn(20) ? -2 : d.length();
    DType dtype = d.maybe(d.computedDtype());
    if (d.oneIn(5)) {
      return arguments(length, null, null, dtype);
    }
    if (d.oneIn(2)) {
      double start = d.between(-50, 50) / 10.0;
      double step = d.between(-30, 30) / 10.0;
      return arguments(start, start + step * length, step, dtype);
    }
    BigInteger start = BigInteger.valueOf(d.number(DType.INT64).longValue());
    BigInteger step = BigInteger.valueOf(d.number(DType.INT64).longValue());
    return arguments(
        narrowest(start),
        narrowest(start.add(step.multiply(BigInteger.valueOf(length)))),
        narrowest(step),
        dtype);
  }

  static List<@Nullable Object> linspace(Draw d) {
    Number start =
        d.oneIn(2) ? (Number) d.between(-200, 200) : (Number) (d.between(-999, 999) / 7.0);
    return arguments(
        start,
        d.between(-999, 999),
        d.invalid() ? -1 : d.length(),
        d.maybe(d.oneIn(2)),
        d.maybe(d.dtype()));
  }

  static List<@Nullable Object> shaped(Draw d) {
    return arguments(
        d.invalid() ? list(2, -1) : d.invalid() ? list(1L << 62, 8) : list(d.shape()),
        d.oneIn(6) ? null : d.dtype());
  }

  static List<@Nullable Object> full(Draw d) {
    DType dtype = d.dtype();
    long[] dims = d.shape();
    return arguments(list(dims), operand(d, dtype, dims), d.maybe(dtype));
  }

  static List<@Nullable Object> fullLike(Draw d) {
    HostTensor x = d.input(d.dtype());
    return arguments(x, operand(d, x), d.seldom(d.dtype()));
  }

  static List<@Nullable Object> eye(Draw d) {
    return arguments(
        d.invalid() ? -1 : d.dim(),
        d.maybe(d.length()),
        d.maybe(d.between(-6, 6)),
        d.maybe(d.dtype()));
  }

  static List<@Nullable Object> oneHot(Draw d) {
    int classes = d.dim();
    HostTensor labels = d.oneIn(3) ? d.input(d.integerDtype()) : d.indices(classes, d.shape());
    return arguments(
        labels,
        d.invalid() ? -1 : classes,
        d.maybe(d.axis(labels.type().rank() + 1)),
        d.maybe(d.dtype()));
  }

  private static List<@Nullable Object> pair(Draw d, HostTensor x) {
    Object other = d.oneIn(20) ? x : operand(d, x);
    if (x.type().rank() > 0 && x.type().rank() < 5 && x.size() < 100 && d.oneIn(8)) {
      // Each side is then stretched along some axis.
      long[] dims = x.type().dims();
      Arrays.setAll(dims, i -> dims[i] == 1 ? d.dim() : 1);
      other = d.tensor(x.dtype(), dims);
    }
    return d.oneIn(3) ? arguments(other, x) : arguments(x, other);
  }

  private static Object operand(Draw d, HostTensor x) {
    return operand(d, x.dtype(), x.type().dims());
  }

  private static Object operand(Draw d, DType dtype, long[] dims) {
    return d.oneIn(4) ? d.literal(dtype) : d.tensor(d.partner(dtype), d.broadcastable(dims));
  }

  private static Object nested(Draw d, DType dtype, long[] dims, int axis) {
    return axis == dims.length
        ? d.literal(dtype)
        : LongStream.range(0, dims[axis]).mapToObj(i -> nested(d, dtype, dims, axis + 1)).toList();
  }
}
