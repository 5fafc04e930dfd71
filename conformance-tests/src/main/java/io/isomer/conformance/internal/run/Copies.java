package io.isomer.conformance.internal.run;

import io.isomer.Backend;
import io.isomer.CompileOptions;
import io.isomer.Compiled;
import io.isomer.Tensor;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.tensorflow.ndarray.Shape;

/** Makes a small call a large one with the same answers, by running it on a batch of copies. */
final class Copies {
  /** The size of the largest tensor, from which XLA gets a chain of two ops. */
  private static final long ELEMENTS = 1 << 16;

  /** Leaves room for the batch's axis, and those that an op adds on the way. */
  private static final int MOST_AXES = 32;

  private Copies() {}

  /** The results of one of the copies. */
  static List<Tensor> run(Backend k, Compiled function, List<Tensor> inputs) {
    List<Tensor> small = function.apply(inputs);
    List<Tensor> all = Stream.concat(inputs.stream(), small.stream()).toList();
    long largest = all.stream().mapToLong(Copies::sizeWithoutZeros).max().orElse(1);
    if (inputs.isEmpty()
        || largest >= ELEMENTS
        || all.stream().anyMatch(x -> x.rank() > MOST_AXES)) {
      return small;
    }
    long copies = ELEMENTS / largest + 1;
    List<Tensor> batch =
        inputs.stream().map(x -> k.broadcastTo(x, x.shape().prepend(copies))).toList();
    try (Compiled mapped =
        k.compile(in -> k.vectorizedMap(function, in), CompileOptions.defaults().withoutWarmUp())) {
      return mapped.apply(batch).stream().map(rows -> rows.get(copies / 2)).toList();
    }
  }

  private static long sizeWithoutZeros(Tensor x) {
    Shape shape = x.shape();
    return LongStream.of(shape.asArray()).reduce(1, (size, dim) -> size * Math.max(1, dim));
  }
}
