package io.isomer.onnx;

import io.isomer.DType;
import io.isomer.onnx.internal.graph.Names;
import io.isomer.onnx.internal.proto.ElementType;
import io.isomer.onnx.internal.proto.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * What a model declares of an input or an output.
 *
 * @param name its name
 * @param dtype null for a sequence, or where the file does not say
 * @param dims each a number, or the name of a free dimension, or "?"; null if the rank is free too
 */
public record TensorInfo(String name, @Nullable DType dtype, @Nullable List<String> dims) {
  static TensorInfo of(Message info) {
    Message type = info.message(2);
    // An optional has a type inside it.
    Message tensor = (type.has(9) ? type.message(9).message(1) : type).message(1);
    List<String> dims =
        tensor.message(2).messages(1).stream()
            .map(
                dim ->
                    dim.has(1) && dim.integer(1) >= 0
                        ? Long.toString(dim.integer(1))
                        : dim.text(2).isEmpty() || isFixed(dim.text(2)) ? "?" : dim.text(2))
            .toList();
    return new TensorInfo(
        info.text(1),
        tensor.integer(1) == 0 ? null : ElementType.dtypeOf(tensor.integer(1)),
        tensor.has(2) ? dims : null);
  }

  private static boolean isFixed(String dim) {
    return !dim.isEmpty() && dim.chars().allMatch(Character::isDigit);
  }

  /** Its shape, in which a free dimension is -1. */
  public Shape shape() {
    return dims == null
        ? Shape.unknown()
        : Shape.of(
            dims.stream().mapToLong(dim -> isFixed(dim) ? Long.parseLong(dim) : -1).toArray());
  }

  @Override
  public String toString() {
    return Names.printable(
        name + ": " + (dtype == null ? "?" : dtype) + (dims == null ? "" : dims));
  }
}
