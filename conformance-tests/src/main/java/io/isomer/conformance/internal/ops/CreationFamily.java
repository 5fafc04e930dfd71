package io.isomer.conformance.internal.ops;

import static io.isomer.conformance.internal.ops.Draw.arguments;
import static io.isomer.conformance.internal.ops.Draw.list;
import static io.isomer.conformance.internal.ops.Draw.narrowest;

import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The rows for creation and conversion, and their random arguments. */
final class CreationFamily extends Family {
  CreationFamily() {
    coreOperations();
    otherCreations();
    smooth("reshape", "array", "full", "full_like", "linspace");
  }

  private void coreOperations() {
    op("view", Bounds.BITS, CreationFamily::drawConverted);
    op("cast", Bounds.CONVERTED, CreationFamily::drawCast);
    op("reshape", Bounds.BITS, CreationFamily::drawReshape);
    op("array", Bounds.CONVERTED, CreationFamily::drawArray);
    op("arange", Bounds.EXACT, CreationFamily::drawArange);
    op("zeros_like", Bounds.BITS, CreationFamily::drawConverted);
    op("full_like", Bounds.CONVERTED, CreationFamily::drawFullLike);
  }

  private void otherCreations() {
    op("zeros", Bounds.BITS, CreationFamily::drawShaped);
    op("ones", Bounds.BITS, CreationFamily::drawShaped);
    op("full", Bounds.CONVERTED, CreationFamily::drawFull);
    op("ones_like", Bounds.BITS, CreationFamily::drawConverted);
    op("eye", Bounds.BITS, CreationFamily::drawEye);
    op("linspace", Bounds.STEPPED, CreationFamily::drawLinspace);
    op("one_hot", Bounds.BITS, CreationFamily::drawOneHot);
    op("stop_gradient", Bounds.BITS, ElementwiseFamily::drawUnary);
  }

  static List<@Nullable Object> drawCast(Draw d) {
    return arguments(d.input(d.computedDtype()), d.dtype());
  }

  static List<@Nullable Object> drawConverted(Draw d) {
    return arguments(d.input(d.dtype()), d.oneIn(6) ? null : d.dtype());
  }

  static List<@Nullable Object> drawArray(Draw d) {
    DType dtype = d.dtype();
    Object data = d.oneIn(2) ? d.input(dtype) : nested(d, dtype, d.shortShape(d.between(0, 2)), 0);
    return arguments(
        data,
        d.maybe(d.partner(dtype)),
        d.seldom(d.invalid() ? d.between(63, 65) : d.between(0, 4)));
  }

  static List<@Nullable Object> drawArange(Draw d) {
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

  static List<@Nullable Object> drawLinspace(Draw d) {
    if (d.oneIn(3)) {
      long[] dims = d.shortShape(d.between(0, 2));
      DType dtype = d.computedDtype();
      return arguments(
          d.tensor(dtype, dims),
          d.tensor(dtype, d.broadcastable(dims)),
          d.dim(),
          d.maybe(d.oneIn(2)),
          d.seldom(true),
          null,
          d.axis(dims.length + 1));
    }
    Number start =
        d.oneIn(2) ? (Number) d.between(-200, 200) : (Number) (d.between(-999, 999) / 7.0);
    return arguments(
        start,
        d.between(-999, 999),
        d.invalid() ? -1 : d.length(),
        d.maybe(d.oneIn(2)),
        null,
        d.maybe(d.dtype()));
  }

  static List<@Nullable Object> drawShaped(Draw d) {
    return arguments(
        d.invalid() ? list(2, -1) : d.invalid() ? list(1L << 62, 8) : list(d.shape()),
        d.oneIn(6) ? null : d.dtype());
  }

  static List<@Nullable Object> drawFull(Draw d) {
    DType dtype = d.dtype();
    long[] dims = d.shape();
    return arguments(list(dims), ElementwiseFamily.operand(d, dtype, dims), d.maybe(dtype));
  }

  static List<@Nullable Object> drawFullLike(Draw d) {
    HostTensor x = d.input(d.dtype());
    return arguments(x, ElementwiseFamily.operand(d, x), d.seldom(d.dtype()));
  }

  static List<@Nullable Object> drawEye(Draw d) {
    return arguments(
        d.invalid() ? -1 : d.dim(),
        d.maybe(d.length()),
        d.maybe(d.between(-6, 6)),
        d.maybe(d.dtype()));
  }

  static List<@Nullable Object> drawOneHot(Draw d) {
    int classes = d.dim();
    HostTensor labels = d.oneIn(3) ? d.input(d.integerDtype()) : d.indices(classes, d.shape());
    return arguments(
        labels,
        d.invalid() ? -1 : classes,
        d.maybe(d.axis(labels.type().rank() + 1)),
        d.maybe(d.dtype()));
  }

  private static Object nested(Draw d, DType dtype, long[] dims, int axis) {
    return axis == dims.length
        ? d.literal(dtype)
        : LongStream.range(0, dims[axis]).mapToObj(i -> nested(d, dtype, dims, axis + 1)).toList();
  }

  static List<@Nullable Object> drawReshape(Draw d) {
    HostTensor x = d.input(d.dtype());
    long[] dims = new long[d.oneIn(20) ? d.between(62, 65) : d.between(x.size() == 1 ? 0 : 1, 4)];
    long left = x.size();
    for (int i = 0; i < dims.length; i++) {
      int factor = d.between(1, 5);
      dims[i] = i == dims.length - 1 ? left : left % factor == 0 ? factor : 1;
      left /= Math.max(dims[i], 1);
    }
    if (dims.length > 0 && d.oneIn(3)) {
      dims[d.between(0, dims.length - 1)] = d.oneIn(8) ? d.between(-2, 7) : -1;
    }
    return arguments(x, list(dims));
  }
}
