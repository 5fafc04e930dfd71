package io.isomer.tensorflow.internal;

import io.isomer.spi.TensorType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.tensorflow.proto.TensorShapeProto;

/**
 * How a saved model is called.
 *
 * @param inputs the names of its inputs, or none for numbered ones
 * @param outputs the same for its outputs
 * @param anyBatch whether the first axis of each is open
 */
public record Signature(List<String> inputs, List<String> outputs, boolean anyBatch) {
  /** The same with every name filled in, if it suits these types. */
  Signature fitted(List<TensorType> in, List<TensorType> out) {
    if (out.isEmpty()) {
      throw invalid("the function has no result");
    }
    List<TensorType> all = Stream.concat(in.stream(), out.stream()).toList();
    if (all.stream().anyMatch(type -> type.dtype().isFloat8())) {
      throw invalid("a model cannot take or give float8");
    }
    if (anyBatch
        && (in.isEmpty()
            || !all.stream()
                .allMatch(
                    type ->
                        type.rank() > 0 && type.dim(0) > 0 && type.dim(0) == in.get(0).dim(0)))) {
      throw invalid(
          "for any batch size, inputs and outputs need a first axis of one length above 0, but they are "
              + in
              + " and "
              + out);
    }
    return new Signature(
        named("input", inputs, in.size()), named("output", outputs, out.size()), anyBatch);
  }

  private static List<String> named(String kind, List<String> names, int count) {
    if (names.isEmpty()) {
      return IntStream.range(0, count).mapToObj(i -> kind + "_" + i).toList();
    }
    if (names.size() != count) {
      throw invalid("the function has " + count + " " + kind + "(s), but the names are " + names);
    }
    return names;
  }

  TensorShapeProto shape(TensorType type) {
    long[] dims = type.dims();
    if (anyBatch) {
      dims[0] = -1;
    }
    return Protos.shape(dims);
  }

  static IllegalArgumentException invalid(String reason) {
    return new IllegalArgumentException("SavedModelWriter: " + reason);
  }
}
