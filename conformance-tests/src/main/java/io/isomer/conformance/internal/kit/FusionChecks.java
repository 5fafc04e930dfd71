package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** What a compiler gets wrong when it fuses ops, which it may do only for large tensors. */
final class FusionChecks {
  private static final int PROGRAMS = 12;

  private FusionChecks() {}

  static List<Check> all() {
    return List.of(
        CompileChecks.check("algebra", "COMPILE-1", FusionChecks::algebra),
        CompileChecks.check("one-value", "COMPILE-1", FusionChecks::oneValue),
        CompileChecks.check(
            "large-programs",
            "COMPILE-1",
            k ->
                LongStream.range(0, PROGRAMS)
                    .forEach(seed -> LargeProgram.checkEachOp(k, seed, DType.FLOAT32))));
  }

  private static void assertAsEager(
      Backend k, Tensor x, double tolerance, Map<String, UnaryOperator<Tensor>> functions) {
    functions.forEach(
        (name, function) ->
            assertArrayEquals(
                function.apply(x).toDoubleArray(),
                CompileChecks.once(k, in -> List.of(function.apply(in.get(0))), List.of(x))
                    .get(0)
                    .toDoubleArray(),
                tolerance,
                name));
  }

  /** Identities of real numbers that floats do not keep, and that compilers like. */
  private static void algebra(Backend k) {
    Tensor special =
        k.array(
            new float[] {
              Float.NaN,
              Float.POSITIVE_INFINITY,
              Float.NEGATIVE_INFINITY,
              -0f,
              0,
              1,
              100,
              -200,
              1e30f,
              1 + 0x1p-10f
            });
    Map<String, UnaryOperator<Tensor>> traps = new LinkedHashMap<>();
    traps.put("maximum and minimum", x -> k.minimum(k.maximum(x.plus(1), 0), 2));
    traps.put("max of rows", x -> k.max(x.reshape(-1, 5).plus(1), 1));
    traps.put("relu", x -> k.relu(x.times(2)));
    traps.put("x * 0", x -> x.times(0).plus(x.minus(x)));
    traps.put("(x + big) - big", x -> x.plus(1e8).minus(1e8));
    traps.put("x / 3", x -> k.negative(x).div(3));
    traps.put("1 / (-0 + 0)", x -> k.sign(k.divide(1, x.plus(0))));
    traps.put("log(exp(x))", x -> k.isfinite(k.log(k.exp(x))));
    traps.put("sqrt(x * x)", x -> k.isfinite(k.sqrt(x.times(x))));
    traps.put("exp(x) * exp(-x)", x -> k.isfinite(k.exp(x).times(k.exp(x.unaryMinus()))));
    traps.put(
        "a round trip", x -> k.cast(k.cast(x.times(2), DType.BFLOAT16), DType.FLOAT32).times(2));
    traps.put("a saturating cast", x -> k.cast(x.times(4), DType.INT8).plus(0));
    traps.put("mask * NaN", x -> k.isnan(k.greater(x, 0).cast(DType.FLOAT32).times(k.log(x))));
    traps.put("mask / 0", x -> k.greater(x, 0).cast(DType.FLOAT32).div(x.get(4)).plus(1));
    assertAsEager(k, k.tile(special, 20_000), Double.MIN_VALUE, traps);
  }

  /** A value that is rounded for one user and not for another is not equal to its own maximum. */
  private static void oneValue(Backend k) {
    Tensor real = k.less(k.arange(128), 100).reshape(1, 128);
    Tensor mask = k.logicalAnd(real, k.transpose(real));
    Map<String, UnaryOperator<Tensor>> traps = new LinkedHashMap<>();
    traps.put("softmax of padded rows", x -> k.softmax(k.where(mask, x, -1e30f).times(0.088f)));
    traps.put("a temperature", x -> k.softmax(k.where(mask, x, -1e9f).times(1 / 0.07f)));
    traps.put("logsumexp", x -> k.logsumexp(k.where(mask, x, -1e30f).times(0.3f), -1).div(1e29));
    traps.put(
        "min-max scaling of flat rows",
        x -> {
          Tensor y = k.where(mask, x, 200f).times(1 / 255f);
          Tensor low = k.min(y, -1, true);
          return y.minus(low).div(k.max(y, -1, true).minus(low).plus(1e-8));
        });
    traps.put(
        "the gradient of a maximum",
        x ->
            k.grad(p -> k.sum(k.max(p.get(0).times(0.3f).plus(0.7f), -1)))
                .apply(List.of(k.round(x, 1)))
                .get(0));
    assertAsEager(k, CompileChecks.waves(k, 8, 128, 128), 1e-4, traps);
  }
}
