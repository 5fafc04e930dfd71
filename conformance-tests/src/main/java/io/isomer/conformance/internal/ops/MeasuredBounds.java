package io.isomer.conformance.internal.ops;

import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of composed operations. A result may be off by a few roundings, and by as much as the
 * true one moves when the inputs do so. That is measured, by calling the operation again in
 * float64.
 */
final class MeasuredBounds {
  static final Bound ELEMENTS =
      new Bound("the stable bound", (call, p, flushing) -> byElement(call, p, 0));
  static final Bound NEAR_ONE =
      new Bound(
          "the stable bound, atol 8 epsAcc",
          (call, p, flushing) -> byElement(call, p, 8 * p.epsAcc()));
  static final Bound WHOLE =
      new Bound("the stable bound, of the whole", (call, p, flushing) -> whole(call, p));

  private static final int TRIALS = 4;

  /** How far an input moves, in epsAcc. */
  private static final int PUSH = 16;

  private MeasuredBounds() {}

  /** The given bound where a test holds, and else {@link #WHOLE}. */
  static Bound unless(Predicate<Arguments> usual, Bound bound, String otherwise) {
    return new Bound(
        bound.description() + "; " + otherwise + ": " + WHOLE.description(),
        bound.terms(),
        (call, p, flushing) ->
            (usual.test(call.arguments()) ? bound : WHOLE).formula().of(call, p, flushing));
  }

  private static Tolerance byElement(FinishedCall call, Precision p, double atol) {
    List<HostTensor> plain = results(call, tensor -> 1);
    double[] drift = new double[plain.get(0).size()];
    for (int trial = 0; trial < TRIALS; trial++) {
      HostTensor moved = pushed(call, p, trial).get(0);
      Arrays.setAll(drift, i -> Math.max(drift[i], distance(plain.get(0), moved, i)));
    }
    return Tolerance.rounded(p.eps() + 32 * p.epsAcc(), atol + p.underflow(64)).plus(i -> drift[i]);
  }

  private static Tolerance whole(FinishedCall call, Precision p) {
    List<HostTensor> plain = results(call, tensor -> 1);
    double largest =
        plain.stream()
            .flatMapToDouble(x -> IntStream.range(0, x.size()).mapToDouble(x::modulus))
            .filter(Double::isFinite)
            .max()
            .orElse(0);
    double drift = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      List<HostTensor> moved = pushed(call, p, trial);
      for (int result = 0; result < Math.min(plain.size(), moved.size()); result++) {
        HostTensor before = plain.get(result);
        HostTensor after = moved.get(result);
        drift =
            Math.max(
                drift,
                IntStream.range(0, Math.min(before.size(), after.size()))
                    .mapToDouble(i -> distance(before, after, i))
                    .max()
                    .orElse(0));
      }
    }
    return Tolerance.rounded(p.eps(), 4 * drift + 32 * p.epsAcc() * largest + p.underflow(64));
  }

  /** Nothing counts at the edge of a domain or of the range. */
  private static double distance(HostTensor a, HostTensor b, int index) {
    int parts = a.partsPerElement();
    double distance =
        IntStream.range(index * parts, (index + 1) * parts)
            .mapToDouble(part -> Math.abs(a.part(part) - b.part(part)))
            .sum();
    return Double.isFinite(distance) ? distance : 0;
  }

  /** The first trial pushes everything up, the second down, and the rest either way. */
  private static List<HostTensor> pushed(FinishedCall call, Precision p, int trial) {
    SplittableRandom random = new SplittableRandom(trial);
    try {
      return results(
          call,
          part ->
              1 + PUSH * p.epsAcc() * (trial == 0 || (trial > 1 && random.nextBoolean()) ? 1 : -1));
    } catch (IllegalArgumentException pushedOutOfItsDomain) {
      return results(call, part -> 1);
    }
  }

  /** The float results of the call in float64, with each part of its inputs times a factor. */
  private static List<HostTensor> results(FinishedCall call, IntToDoubleFunction factor) {
    Map<String, @Nullable Object> values = new HashMap<>(call.values());
    values.replaceAll(
        (name, value) ->
            call.spec().parameter(name).isData() ? widened(call, name, value, factor) : value);
    Object result = call.spec().invoke(call.backend(), values);
    return (result instanceof List<?> list ? list : List.of(result))
        .stream()
            .map(each -> HostTensor.download((Tensor) each))
            .filter(each -> FloatFormat.covers(each.dtype()))
            .toList();
  }

  private static @Nullable Object widened(
      FinishedCall call, String name, @Nullable Object value, IntToDoubleFunction factor) {
    if (value instanceof List<?> list) {
      return list.stream().map(item -> widened(call, name, item, factor)).toList();
    }
    if (!(value instanceof Tensor tensor)
        || tensor.dtype() == DType.STRING
        || (!FloatFormat.covers(tensor.dtype()) && isIndex(call.spec(), name))) {
      return value;
    }
    HostTensor wide =
        HostTensor.download(
            call.backend()
                .cast(tensor, tensor.dtype().isComplex() ? DType.COMPLEX128 : DType.FLOAT64));
    return wide.mapParts(part -> wide.part(part) * factor.applyAsDouble(part))
        .upload(call.backend());
  }

  private static boolean isIndex(OpSpec spec, String name) {
    return (spec.name() + "." + name)
        .matches("ldexp.x2|bincount.x|(sparse|ctc).*target|.*(_ids|_lengths?|mask|key)");
  }
}
