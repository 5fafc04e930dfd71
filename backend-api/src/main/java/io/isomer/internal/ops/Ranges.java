package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lengths and values of arange and linspace. Both are monotonic, so only their ends can misfit.
 */
final class Ranges {
  private Ranges() {}

  static Value arange(
      OpContext context, Number start, Number stop, Number step, @Nullable DType dtype) {
    DType widest =
        Promotion.widest(
            Promotion.widest(Literals.javaType(start), Literals.javaType(stop)),
            Literals.javaType(step));
    DType target = Checks.numeric(dtype != null ? dtype : widest);
    if (step.doubleValue() == 0) {
      throw invalid("the step is zero");
    }
    return widest.isInteger()
        ? integers(context, whole(start), whole(stop), whole(step), target)
        : floats(context, start.doubleValue(), stop.doubleValue(), step.doubleValue(), target);
  }

  private static BigInteger whole(Number number) {
    return Literals.exact(number).toBigInteger();
  }

  private static Value integers(
      OpContext context, BigInteger start, BigInteger stop, BigInteger step, DType dtype) {
    BigInteger span = stop.subtract(start);
    if (span.signum() != step.signum()) {
      return Constants.zeros(context, TensorType.of(dtype, 0));
    }
    BigInteger intervals = span.abs().subtract(BigInteger.ONE).divide(step.abs());
    BigInteger last = start.add(intervals.multiply(step));
    if (intervals.bitLength() > 62) {
      throw tooLong(intervals.add(BigInteger.ONE));
    }
    TensorType type = context.withinLimit(TensorType.of(dtype, intervals.longValue() + 1));
    DType exact =
        start.max(last).bitLength() < 64 || start.max(last).signum() < 0
            ? DType.INT64
            : DType.UINT64;
    for (BigInteger end : List.of(start, last)) {
      Literals.bits(end, dtype);
      Literals.bits(end, exact);
    }
    Attributes range = new Attributes.IntegerRange(start.longValue(), step.longValue());
    return context
        .run(OpCode.RANGE, exact == DType.INT64 ? type : type.withDtype(exact), range)
        .cast(dtype);
  }

  private static Value floats(
      OpContext context, double start, double stop, double step, DType dtype) {
    if (!Double.isFinite(start) || !Double.isFinite(stop) || !Double.isFinite(step)) {
      throw invalid(
          "start " + start + ", stop " + stop + " and step " + step + " must all be finite");
    }
    double length = Math.max(0, Math.ceil((stop - start) / step));
    if (length >= 0x1p62) {
      throw tooLong(length);
    }
    TensorType type = context.withinLimit(TensorType.of(dtype, (long) length));
    if (length > 0) {
      Literals.bits(start, dtype);
      Literals.bits(start + (length - 1) * step, dtype);
    }
    return context.run(OpCode.RANGE, type, new Attributes.FloatRange(start, step));
  }

  private static IllegalArgumentException tooLong(Number length) {
    return invalid("a length of " + length + " elements is past every limit");
  }

  static Value linspace(
      OpContext context,
      Number from,
      Number to,
      long num,
      boolean endpoint,
      @Nullable DType dtype) {
    DType implied =
        Promotion.of(
            Promotion.inexact(Literals.javaType(from)), Promotion.inexact(Literals.javaType(to)));
    DType target = Checks.numeric(dtype != null ? dtype : implied);
    if (num < 0) {
      throw invalid("num is " + num + ", but must not be negative");
    }
    context.withinLimit(TensorType.of(target, num));
    double start = from.doubleValue();
    double stop = to.doubleValue();
    if (!Double.isFinite(stop - start)) {
      throw invalid("the distance from " + from + " to " + to + " is not finite");
    }
    boolean endsAtStop = endpoint && num > 1;
    long intervals = endsAtStop ? num - 1 : num;
    double step = (stop - start) / (double) Math.max(1, intervals);
    if (target.isInteger() && num > 0) {
      Literals.bits(Math.floor(start), target);
      Literals.bits(Math.floor(endsAtStop ? stop : start + (double) (num - 1) * step), target);
    }
    Value values =
        context.run(
            OpCode.RANGE,
            TensorType.of(DType.FLOAT64, intervals),
            new Attributes.FloatRange(start, step));
    if (endsAtStop) {
      values =
          Value.concatenate(
              List.of(values, Constants.full(context, TensorType.of(DType.FLOAT64, 1), stop)), 0);
    }
    return (target.isInteger() ? values.unary(OpCode.FLOOR) : values).cast(target);
  }
}
