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

/** The length and values of arange. They are monotonic, so only the ends can be out of range. */
@Ops(Family.CORE)
public final class Ranges {

  private Ranges() {}

  /**
   * Creates a vector of evenly spaced values from start up to, but not including, stop.
   *
   * <p>Element i is {@code start + i * step}, exact for integer arguments and computed in float64
   * otherwise. The vector is empty if the increment points away from stop. For a fixed number of
   * floats, use {@code linspace}.
   *
   * <pre>{@code
   * k.arange(4); // [0, 1, 2, 3], int32
   * k.arange(1f, 0f, -0.25f); // [1, 0.75, 0.5, 0.25], float32
   * }</pre>
   *
   * @param start the first value; 0 by default
   * @param stop the end of the range, which is excluded
   * @param step the increment, which may be negative; 1 by default
   * @param dtype the dtype of the result; null, the default, takes the widest Java type of the
   *     arguments, so {@code int} gives int32 and {@code double} float64
   * @return a vector of {@code ceil((stop - start) / step)} elements
   * @throws IllegalArgumentException if the increment is 0, an argument is not finite, a value does
   *     not fit the dtype, or the dtype is string
   */
  @Op
  public static Value arange(
      OpContext context,
      Number start,
      Number stop,
      @Default("(byte) 1") Number step,
      @Default("null") @Nullable DType dtype) {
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

  /**
   * Creates a vector that counts from 0 up to, but not including, stop.
   *
   * @param stop the excluded end of the range
   * @param dtype the dtype of the result; null, the default, chooses it from the Java type of stop
   * @return a vector, which is empty unless stop is positive
   * @throws IllegalArgumentException if stop is not finite, or a value does not fit the dtype
   */
  @Op
  public static Value arange(
      OpContext context, Number stop, @Default("null") @Nullable DType dtype) {
    return arange(context, (byte) 0, stop, (byte) 1, dtype);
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
}
