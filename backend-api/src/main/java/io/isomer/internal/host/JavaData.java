package io.isomer.internal.host;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.DType;
import io.isomer.Literal;
import io.isomer.Tensor;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Transfers;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Promotion;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Engine;
import io.isomer.spi.TensorType;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.NdArray;

/**
 * Something that {@code array} accepts, checked and ready to become a tensor.
 *
 * @param type its shape, and the dtype that it will have
 * @param maker makes it, under any shape of the same size
 */
public record JavaData(TensorType type, Function<TensorType, Value> maker) {
  /**
   * Checks the data, without a call to the engine. A null dtype is the one that the data implies.
   */
  public static JavaData of(OpContext context, Object x, @Nullable DType dtype) {
    Object data = x instanceof Literal literal ? literal.value() : x;
    if (data instanceof Tensor tensor) {
      return new JavaData(
              Transfers.typeOf(tensor),
              shape -> Transfers.fetch(context, tensor).reshape(shape.dims()))
          .castTo(dtype);
    }
    if (Literals.isLiteral(data)) {
      DType target = dtype != null ? dtype : Literals.javaType(data);
      return new JavaData(TensorType.of(target), shape -> Constants.full(context, shape, data));
    }
    if (data instanceof Buffer buffer) {
      return ofBuffer(context, buffer).castTo(dtype);
    }
    if (data instanceof NdArray<?> array) {
      return NdArrayData.read(context, array, dtype);
    }
    if (data instanceof List<?> || data.getClass().isArray()) {
      return NestedData.read(context, data, dtype);
    }
    throw invalid("cannot make a tensor from a " + data.getClass().getTypeName());
  }

  public Value make() {
    return maker.apply(type);
  }

  /** Typed data changes dtype on the device, by the rules of cast. */
  JavaData castTo(@Nullable DType dtype) {
    if (dtype == null || dtype == type.dtype()) {
      return this;
    }
    Checks.castable(type.dtype(), dtype);
    return new JavaData(
        type.withDtype(dtype), shape -> maker.apply(shape.withDtype(type.dtype())).cast(dtype));
  }

  private static JavaData ofBuffer(OpContext context, Buffer buffer) {
    Primitive primitive = Primitive.of(buffer);
    Buffer values = buffer.slice();
    int size = primitive.dtype.itemSize();
    Engine.Source source =
        (offset, window) ->
            primitive.transfer(
                values.slice((int) (offset / size), window.remaining() / size),
                primitive.viewOf(window));
    return new JavaData(
        TensorType.of(primitive.dtype, values.remaining()), shape -> context.upload(shape, source));
  }

  /** Primitive arrays of one type and length, end to end, whose bits are those of {@code type}. */
  static JavaData ofRows(
      OpContext context, TensorType type, Primitive primitive, List<Object> rows) {
    int size = primitive.dtype.itemSize();
    Engine.Source source =
        (offset, window) -> {
          Buffer target = primitive.viewOf(window);
          for (long next = offset / size; target.hasRemaining(); ) {
            int length = Array.getLength(rows.get(0));
            int from = (int) (next % length);
            int count = Math.min(length - from, target.remaining());
            primitive.put(rows.get((int) (next / length)), from, count, target);
            next += count;
          }
        };
    return new JavaData(type, shape -> context.upload(shape, source));
  }

  /** Literals in row-major order, each of which must fit. */
  static JavaData ofLiterals(
      OpContext context, long[] dims, List<?> literals, @Nullable DType dtype) {
    DType target = dtype != null ? dtype : widestType(literals, dims);
    TensorType type = context.withinLimit(TensorType.of(target, dims));
    if (target == DType.STRING) {
      String[] texts = new String[literals.size()];
      forEach(literals, dims, (literal, i) -> texts[i] = Literals.text(literal));
      return new JavaData(type, shape -> context.uploadStrings(shape, texts));
    }
    long[] bits = new long[literals.size()];
    forEach(literals, dims, (literal, i) -> bits[i] = Literals.bits(literal, target));
    Engine.Source source =
        (offset, window) -> {
          for (int i = (int) (offset / target.itemSize()); window.hasRemaining(); i++) {
            Elements.put(window, bits[i], target);
          }
        };
    return new JavaData(type, shape -> context.upload(shape, source));
  }

  private static DType widestType(List<?> literals, long[] dims) {
    DType[] widest = {DType.FLOAT32};
    forEach(
        literals,
        dims,
        (literal, i) -> {
          DType type = Literals.javaType(literal);
          if (i > 0 && (type == DType.STRING) != (widest[0] == DType.STRING)) {
            throw invalid("text and numbers are mixed");
          }
          widest[0] = i == 0 ? type : Promotion.widest(widest[0], type);
        });
    return widest[0];
  }

  private static void forEach(List<?> literals, long[] dims, ObjIntConsumer<Object> action) {
    for (int i = 0; i < literals.size(); i++) {
      try {
        action.accept(Checks.required(literals.get(i), "the element"), i);
      } catch (IllegalArgumentException e) {
        throw invalid(e.getMessage() + ", at index " + index(i, dims));
      }
    }
  }

  /** Formats a flat index as coordinates. */
  static String index(long flat, long[] dims) {
    return Arrays.toString(Shapes.unravel(flat, dims));
  }
}
