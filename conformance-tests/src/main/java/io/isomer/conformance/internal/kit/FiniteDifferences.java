package io.isomer.conformance.internal.kit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.conformance.internal.cases.Call;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.conformance.internal.ops.Draw;
import io.isomer.conformance.internal.ops.OpSpec;
import io.isomer.conformance.internal.ops.Operations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** Holds each gradient to the engine's own forward results, on random arguments. */
final class FiniteDifferences {
  private static final int SAMPLES = 12;
  private static final int DRAWS = 1000;
  private static final int LARGEST = 600;
  private static final double STEP = 1e-6;

  private final Backend k;
  private final OpSpec spec;
  private final Map<String, @Nullable Object> drawn;
  private final SplittableRandom random;

  private FiniteDifferences(
      Backend k, OpSpec spec, Map<String, @Nullable Object> drawn, long seed) {
    this.k = k;
    this.spec = spec;
    this.drawn = drawn;
    this.random = new SplittableRandom(seed);
  }

  /**
   * The ids start with the operation, but those that need erf have the ids that the cases give
   * them.
   */
  static List<Check> all() {
    List<Check> checks = new ArrayList<>();
    Predicate<Map<String, @Nullable Object>> byErf =
        arguments -> Boolean.FALSE.equals(arguments.get("approximate"));
    Operations.all().stream()
        .filter(OpSpec::smooth)
        .forEach(spec -> checks.add(check(spec, "", byErf.negate())));
    checks.add(check(Operations.named("gelu"), "-by-erf", byErf));
    return checks;
  }

  private static Check check(
      OpSpec spec, String suffix, Predicate<Map<String, @Nullable Object>> wanted) {
    return Check.of(
        (spec.name().equals("erfc") ? "erf/complement-" : spec.name() + "/")
            + "finite-differences"
            + suffix,
        spec.name(),
        "GRAD-1",
        subject -> {
          int checked = 0;
          for (int seed = 0; seed < DRAWS && checked < SAMPLES; seed++) {
            Map<String, @Nullable Object> drawn = spec.draw(new Draw(seed));
            checked +=
                wanted.test(drawn)
                        && new FiniteDifferences(subject.backend(), spec, drawn, seed).compare()
                    ? 1
                    : 0;
          }
          assertEquals(SAMPLES, checked, "calls with a finite, smooth result");
        });
  }

  /** Compares along a random direction, and says whether the call was one that can be. */
  private boolean compare() {
    List<?> arguments =
        drawn.values().stream()
            .flatMap(
                value -> value instanceof List<?> list ? list.stream() : Stream.ofNullable(value))
            .toList();
    List<HostTensor> floats =
        arguments.stream().filter(FiniteDifferences::isFloat).map(HostTensor.class::cast).toList();
    if (floats.isEmpty() || !arguments.stream().allMatch(FiniteDifferences::isModest)) {
      return false;
    }
    Scope scope = k.scope();
    try (scope) {
      // Half the calls have no negative values, so that roots and logarithms get their turn.
      double least = random.nextBoolean() ? 0.3 : -2;
      List<Tensor> x =
          floats.stream().map(tensor -> sample(Shape.of(tensor.type().dims()), least)).toList();
      List<Tensor> direction = x.stream().map(each -> sample(each.shape(), -2)).toList();
      List<Tensor> results;
      try {
        results = call(x);
      } catch (IllegalArgumentException refused) {
        return false;
      }
      if (results.isEmpty()
          || results.get(0).size() == 0
          || results.stream().anyMatch(result -> result.dtype() != DType.FLOAT64)) {
        return false;
      }
      List<Tensor> cotangents = results.stream().map(result -> sample(result.shape(), -2)).toList();
      double slope = slope(x, direction, cotangents, STEP);
      double size = 1 + Math.abs(slope) + Math.abs(dot(results, cotangents));
      if (!(Math.abs(slope - slope(x, direction, cotangents, STEP / 4)) < 1e-7 * size)) {
        return false;
      }
      List<Tensor> gradients = k.vjp(this::call, x, cotangents);
      String what = new Call(spec, drawn) + ": the slope along a random direction";
      assertEquals(slope, dot(gradients, direction), 1e-6 * size, what);
      // An engine may have other kernels for float32, if that can hold the slope.
      double scale = Math.sqrt(dot(gradients, gradients) * dot(direction, direction));
      if (size + scale < Float.MAX_VALUE
          && call(single(x)).stream().allMatch(result -> result.dtype() == DType.FLOAT32)) {
        assertEquals(
            slope,
            dot(k.vjp(this::call, single(x), single(cotangents)), direction),
            1e-4 * (size + scale),
            what + ", in float32");
      }
      return true;
    }
  }

  private double slope(
      List<Tensor> x, List<Tensor> direction, List<Tensor> cotangents, double step) {
    DoubleUnaryOperator at =
        distance ->
            dot(
                call(
                    IntStream.range(0, x.size())
                        .mapToObj(i -> moved(x.get(i), direction.get(i), distance))
                        .toList()),
                cotangents);
    return (at.applyAsDouble(step) - at.applyAsDouble(-step)) / (2 * step);
  }

  /** On the host, so that a check needs no step but those of its operation and its gradient. */
  private Tensor moved(Tensor x, Tensor direction, double distance) {
    double[] values = x.toDoubleArray();
    double[] steps = direction.toDoubleArray();
    Arrays.setAll(values, i -> values[i] + steps[i] * distance);
    return k.array(values, x.shape());
  }

  /** The float results of the call, with these tensors in place of its floats. */
  private List<Tensor> call(List<Tensor> floats) {
    Iterator<Tensor> next = floats.iterator();
    Map<String, @Nullable Object> values = new HashMap<>();
    drawn.forEach((name, value) -> values.put(name, placed(value, next)));
    Object result = spec.invoke(k, values);
    return (result instanceof List<?> list ? list : List.of(result))
        .stream().map(Tensor.class::cast).filter(tensor -> tensor.dtype().isFloat()).toList();
  }

  private @Nullable Object placed(@Nullable Object value, Iterator<Tensor> floats) {
    if (value instanceof List<?> list) {
      return list.stream().map(item -> placed(item, floats)).toList();
    }
    return isFloat(value)
        ? floats.next()
        : value instanceof HostTensor tensor ? tensor.upload(k) : value;
  }

  private static boolean isModest(Object argument) {
    return argument instanceof HostTensor tensor
        ? tensor.size() <= LARGEST && tensor.dtype() != DType.STRING
        : argument != DType.STRING
            && !(argument instanceof Number number && !(Math.abs(number.doubleValue()) < LARGEST));
  }

  private static boolean isFloat(@Nullable Object value) {
    return value instanceof HostTensor tensor && tensor.dtype().isFloat();
  }

  /**
   * Float64s that float32 holds exactly, and that are all different, so that they lie on no kink.
   */
  private Tensor sample(Shape shape, double least) {
    return k.array(
        random.doubles(shape.size(), least, 2).map(value -> (float) value).toArray(), shape);
  }

  private List<Tensor> single(List<Tensor> tensors) {
    return tensors.stream().map(tensor -> k.array(tensor.toFloatArray(), tensor.shape())).toList();
  }

  private static double dot(List<Tensor> a, List<Tensor> b) {
    double sum = 0;
    for (int i = 0; i < a.size(); i++) {
      double[] left = a.get(i).toDoubleArray();
      double[] right = b.get(i).toDoubleArray();
      sum += IntStream.range(0, left.length).mapToDouble(at -> left[at] * right[at]).sum();
    }
    return sum;
  }
}
