package io.isomer.conformance.internal.run;

import io.isomer.Backend;
import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.Tensor;
import io.isomer.conformance.internal.cases.Outcome;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.tensorflow.ndarray.Shape;

/** Gives a call other shapes and the same answers, by running it on a batch of copies. */
final class Copies {
  /** The size of the largest tensor, from which XLA gets a chain of two ops. */
  private static final long ELEMENTS = 1 << 16;

  /** Leaves room for the batch's axis, and those that an op adds on the way. */
  private static final int MOST_AXES = 32;

  private Copies() {}

  /** The results of one copy in a large batch. */
  static List<Tensor> many(Backend k, Compiled function, List<Tensor> inputs) {
    return run(k, function, inputs, largest -> LongStream.of(ELEMENTS / largest + 1));
  }

  /** The results of one copy in small batches: the last that are not those of the plain call. */
  static List<Tensor> inSeveralSizes(Backend k, Compiled function, List<Tensor> inputs) {
    return run(k, function, inputs, largest -> LongStream.of(2, 5));
  }

  private static List<Tensor> run(
      Backend k, Compiled function, List<Tensor> inputs, LongFunction<LongStream> sizes) {
    List<Tensor> small = function.apply(inputs);
    List<Tensor> all = Stream.concat(inputs.stream(), small.stream()).toList();
    long largest = all.stream().mapToLong(Copies::sizeWithoutZeros).max().orElse(1);
    if (inputs.isEmpty()
        || largest >= ELEMENTS
        || all.stream().anyMatch(x -> x.rank() > MOST_AXES)) {
      return small;
    }
    List<Tensor> chosen = small;
    try (Compiled mapped =
        k.compile(in -> k.vectorizedMap(function, in), CompileOptions.defaults().withoutWarmUp())) {
      for (long copies : sizes.apply(largest).toArray()) {
        List<Tensor> batch =
            inputs.stream().map(x -> k.broadcastTo(x, x.shape().prepend(copies))).toList();
        List<Tensor> own = mapped.apply(batch).stream().map(rows -> rows.get(copies / 2)).toList();
        chosen = Outcome.download(own).equals(Outcome.download(small)) ? chosen : own;
      }
    }
    return chosen;
  }

  private static long sizeWithoutZeros(Tensor x) {
    Shape shape = x.shape();
    return LongStream.of(shape.asArray()).reduce(1, (size, dim) -> size * Math.max(1, dim));
  }
}
