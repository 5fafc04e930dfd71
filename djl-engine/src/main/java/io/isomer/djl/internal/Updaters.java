package io.isomer.djl.internal;

import io.isomer.Backend;
import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The optimisers' formulas, compiled. Settings are an input, so that a schedule compiles nothing.
 */
final class Updaters {
  private static final CompileOptions FOR_MANY_SHAPES =
      CompileOptions.defaults().withCacheSize(1024);

  private final Map<Kind, Compiled> programs = new ConcurrentHashMap<>();

  private record Kind(Formula formula, String device, boolean clips) {}

  /**
   * The new weight and state.
   *
   * @param inputs the weight, its gradient and the state
   * @param settings the gradient's scale, its limit and the weight decay, then the formula's own
   */
  List<Tensor> apply(Backend k, Formula formula, List<Tensor> inputs, float[] settings) {
    Kind kind = new Kind(formula, k.device(), settings[1] >= 0);
    List<Tensor> all = new ArrayList<>(inputs);
    all.add(k.array(settings));
    return programs
        .computeIfAbsent(kind, unused -> k.compile(given -> step(k, kind, given), FOR_MANY_SHAPES))
        .apply(all);
  }

  private static List<Tensor> step(Backend k, Kind kind, List<Tensor> given) {
    DType dtype = given.get(0).dtype();
    Tensor packed = given.get(given.size() - 1).cast(Promotion.of(dtype, DType.FLOAT32));
    List<Tensor> settings = k.unstack(packed);
    // Halves are widened, as a small epsilon or step would vanish in them.
    List<Tensor> inputs =
        given.subList(0, given.size() - 1).stream().map(x -> x.cast(packed.dtype())).toList();
    Tensor weight = inputs.get(0);
    Tensor slope = inputs.get(1).times(settings.get(0));
    if (kind.clips()) {
      slope = k.clip(slope, settings.get(1).unaryMinus(), settings.get(1));
    }
    slope = slope.plus(weight.times(settings.get(2)));
    return kind
        .formula()
        .step(
            k,
            weight,
            slope,
            inputs.subList(2, inputs.size()),
            settings.subList(3, settings.size()))
        .stream()
        .map(x -> x.cast(dtype))
        .toList();
  }
}
