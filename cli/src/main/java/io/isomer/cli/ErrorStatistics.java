package io.isomer.cli;

import io.isomer.DType;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the elements of two tensors of one shape differ, gathered a chunk at a time. */
final class ErrorStatistics {
  /** An element matches where {@code abs(a - b) <= atol + rtol * abs(b)}. */
  record Tolerance(double rtol, double atol) {}

  /**
   * An element, and an error there. The chunks are kept so that only the final winner is put into
   * words.
   */
  private record Mismatch(Number error, long index, HostTensor a, HostTensor b, int offset) {}

  private final long[] dims;
  private final @Nullable Tolerance tolerance;
  private long seen;
  private long differing;
  private long notFinite;
  private @Nullable Mismatch first;
  private @Nullable Mismatch absolute;
  private @Nullable Mismatch relative;
  private @Nullable Mismatch ulps;

  /**
   * With no tolerance, elements of one dtype must have the same bits, but any NaN matches any NaN.
   */
  ErrorStatistics(long[] dims, @Nullable Tolerance tolerance) {
    this.dims = dims;
    this.tolerance = tolerance;
  }

  void add(HostTensor a, HostTensor b) {
    if (!a.equals(b)) {
      for (int i = 0; i < a.size(); i++) {
        if (!matches(a, b, i) && differing++ == 0) {
          first = new Mismatch(0, seen + i, a, b, i);
        }
      }
    }
    seen += a.size();
  }

  long differing() {
    return differing;
  }

  /** The lines under a tensor's heading; none if its elements are the same. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    if (first != null) {
      lines.add(
          "first at "
              + where(first)
              + ", bits "
              + first.a.describeBits(first.offset)
              + " vs "
              + first.b.describeBits(first.offset));
    }
    if (notFinite > 0) {
      lines.add(
          "an unmatched NaN or infinity in "
              + Terminal.count(notFinite, "element")
              + ", left out of the errors");
    }
    largest()
        .forEach(
            (kind, mismatch) -> {
              String error =
                  mismatch.error instanceof Double
                      ? String.format(Locale.ROOT, "%.6g", mismatch.error.doubleValue())
                      : Long.toUnsignedString(mismatch.error.longValue());
              lines.add(
                  "largest "
                      + (kind.equals("ulp") ? "ULP" : kind)
                      + " error "
                      + error
                      + " at "
                      + where(mismatch));
            });
    return lines;
  }

  Map<String, Object> facts() {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("elements", seen);
    facts.put("differing", differing);
    facts.put("not_finite", notFinite);
    if (first != null) {
      facts.put("first", facts(first));
    }
    largest()
        .forEach(
            (kind, mismatch) -> {
              Map<String, Object> fact = facts(mismatch);
              fact.put(
                  "error",
                  mismatch.error instanceof Double
                      ? mismatch.error
                      : new BigInteger(Long.toUnsignedString(mismatch.error.longValue())));
              facts.put("largest_" + kind, fact);
            });
    return facts;
  }

  /** Notes the errors of one element, and says whether it matches. */
  private boolean matches(HostTensor a, HostTensor b, int i) {
    if (a.dtype() == DType.STRING) {
      return a.string(i).equals(b.string(i));
    }
    boolean sameDtype = a.dtype() == b.dtype();
    if (sameDtype && hasSameBits(a, b, i)) {
      return true;
    }
    double real = FileTensor.real(b, i);
    double imaginary = FileTensor.imaginary(b, i);
    double realError = gap(FileTensor.real(a, i), real);
    double imaginaryError = gap(FileTensor.imaginary(a, i), imaginary);
    if (Double.isNaN(realError + imaginaryError)) {
      notFinite++;
      return false;
    }
    boolean integers = !FloatFormat.covers(a.dtype()) && !FloatFormat.covers(b.dtype());
    double error =
        integers
            ? a.integer(i).subtract(b.integer(i)).abs().doubleValue()
            : modulus(realError, imaginaryError);
    double size =
        modulus(Double.isFinite(real) ? real : 0, Double.isFinite(imaginary) ? imaginary : 0);
    if (error > 0) {
      absolute = larger(absolute, error, a, b, i);
      relative = larger(relative, error / size, a, b, i);
      long steps = sameDtype ? steps(a, b, i) : 0;
      if (Long.compareUnsigned(steps, ulps == null ? 0 : ulps.error.longValue()) > 0) {
        ulps = new Mismatch(steps, seen + i, a, b, i);
      }
    }
    return tolerance == null
        ? !sameDtype && error == 0
        : error <= tolerance.atol + tolerance.rtol * size;
  }

  private Mismatch larger(
      @Nullable Mismatch best, double error, HostTensor a, HostTensor b, int i) {
    return best != null && best.error.doubleValue() >= error
        ? best
        : new Mismatch(error, seen + i, a, b, i);
  }

  private static double modulus(double real, double imaginary) {
    return imaginary == 0 ? Math.abs(real) : Math.hypot(real, imaginary);
  }

  /**
   * The distance between two numbers: 0 for NaNs or equal infinities, NaN if just one is either.
   */
  private static double gap(double a, double b) {
    if (Double.isFinite(a) && Double.isFinite(b)) {
      return Math.abs(a - b);
    }
    return Double.compare(a, b) == 0 ? 0 : Double.NaN;
  }

  private static boolean hasSameBits(HostTensor a, HostTensor b, int i) {
    for (int part = i * a.partsPerElement(); part < (i + 1) * a.partsPerElement(); part++) {
      if (a.bits(part) != b.bits(part)
          && !(FloatFormat.covers(a.dtype())
              && Double.isNaN(a.part(part))
              && Double.isNaN(b.part(part)))) {
        return false;
      }
    }
    return true;
  }

  /**
   * The steps of the dtype from one element to the other, unsigned; for a complex one, in its worse
   * part.
   */
  private static long steps(HostTensor a, HostTensor b, int i) {
    if (!FloatFormat.covers(a.dtype())) {
      return a.integer(i).subtract(b.integer(i)).abs().longValue();
    }
    long most = 0;
    for (int part = i * a.partsPerElement(); part < (i + 1) * a.partsPerElement(); part++) {
      long from = rank(a, part);
      long to = rank(b, part);
      long steps = Math.max(from, to) - Math.min(from, to);
      if (Double.isFinite(a.part(part)) && Long.compareUnsigned(steps, most) > 0) {
        most = steps;
      }
    }
    return most;
  }

  /** A float's position among the values of its dtype, with both zeros at 0. */
  private static long rank(HostTensor chunk, int part) {
    long sign = 1L << (Byte.SIZE * chunk.dtype().realPart().itemSize() - 1);
    long bits = chunk.bits(part);
    return (bits & sign) == 0 ? bits : -(bits & ~sign);
  }

  private Map<String, Mismatch> largest() {
    Map<String, Mismatch> largest = new LinkedHashMap<>();
    if (absolute != null && relative != null) {
      largest.put("absolute", absolute);
      largest.put("relative", relative);
    }
    if (ulps != null) {
      largest.put("ulp", ulps);
    }
    return largest;
  }

  private Map<String, Object> facts(Mismatch mismatch) {
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("index", index(mismatch));
    facts.put("a", mismatch.a.describe(mismatch.offset));
    facts.put("b", mismatch.b.describe(mismatch.offset));
    return facts;
  }

  private String where(Mismatch mismatch) {
    return Arrays.toString(index(mismatch))
        + ": "
        + mismatch.a.describe(mismatch.offset)
        + " vs "
        + mismatch.b.describe(mismatch.offset);
  }

  private long[] index(Mismatch mismatch) {
    long[] index = new long[dims.length];
    long rest = mismatch.index;
    for (int axis = dims.length - 1; axis >= 0; axis--) {
      index[axis] = rest % dims[axis];
      rest /= dims[axis];
    }
    return index;
  }
}
