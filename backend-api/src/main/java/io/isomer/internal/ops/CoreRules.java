package io.isomer.internal.ops;

import static io.isomer.internal.rules.Checks.refuse;
import static io.isomer.internal.rules.Checks.required;

import io.isomer.CoreOps;
import io.isomer.DType;
import io.isomer.Literal;
import io.isomer.Tensor;
import io.isomer.internal.data.JavaData;
import io.isomer.internal.data.RawBytes;
import io.isomer.internal.rules.Checks;
import io.isomer.internal.rules.Literals;
import io.isomer.internal.rules.Shapes;
import io.isomer.internal.runtime.Frame;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** The rules of the seven core operations. */
interface CoreRules extends CoreOps, Dispatcher {
  @Override
  default Tensor view(Tensor x, @Nullable DType dtype) {
    return call(
        "view",
        x,
        value -> {
          DType target = dtype != null ? dtype : value.dtype();
          long[] dims = viewedDims(value.type(), target);
          if (target == value.dtype()) {
            return value;
          }
          return target == DType.BOOL
              ? value.view(DType.UINT8, dims).cast(DType.BOOL)
              : value.view(target, dims);
        });
  }

  private static long[] viewedDims(TensorType source, DType target) {
    long[] dims = source.dims();
    if (source.dtype() == DType.STRING || target == DType.STRING) {
      throw cannotView(source, target, "strings have no fixed bytes");
    }
    if (source.dtype().itemSize() == target.itemSize()) {
      return dims;
    }
    if (dims.length == 0) {
      throw cannotView(source, target, "a scalar can be viewed only at an equal item size");
    }
    long bytes = source.dim(-1) * source.dtype().itemSize();
    if (bytes % target.itemSize() != 0) {
      throw cannotView(
          source,
          target,
          "the last dimension holds " + bytes + " bytes, not a multiple of " + target.itemSize());
    }
    dims[dims.length - 1] = bytes / target.itemSize();
    return dims;
  }

  private static IllegalArgumentException cannotView(TensorType source, DType target, String why) {
    return refuse("cannot read " + source + " as " + target + ": " + why);
  }

  @Override
  default Tensor cast(Tensor x, DType dtype) {
    return call(
        "cast",
        x,
        value -> {
          Checks.castable(value.dtype(), required(dtype, "dtype"));
          return value.cast(dtype);
        });
  }

  @Override
  default Tensor reshape(Tensor x, long... newshape) {
    return call("reshape", x, value -> reshaped(value, required(newshape, "newshape")));
  }

  @Override
  default Tensor reshape(Tensor x, Shape newshape) {
    return call("reshape", x, value -> reshaped(value, Shapes.dims(newshape)));
  }

  private static Value reshaped(Value x, long[] newshape) {
    return x.frame().run(OpCode.RESHAPE, Shapes.reshaped(x.type(), newshape), Frame.NONE, x);
  }

  @Override
  default Tensor array(Object x, @Nullable DType dtype, int ndmin) {
    return call(
        "array",
        frame -> {
          if (ndmin < 0 || ndmin > TensorType.MAX_RANK) {
            throw refuse("ndmin is " + ndmin + ", but a rank is from 0 to " + TensorType.MAX_RANK);
          }
          JavaData data = JavaData.of(frame, required(x, "x"), dtype);
          return data.maker()
              .apply(
                  frame.withinLimit(
                      TensorType.of(
                          data.type().dtype(), Shapes.withRank(data.type().dims(), ndmin))));
        });
  }

  @Override
  default Tensor array(Object x, Shape shape, @Nullable DType dtype) {
    return call(
        "array",
        frame -> {
          JavaData data = JavaData.of(frame, required(x, "x"), dtype);
          return data.maker()
              .apply(frame.withinLimit(Shapes.reshaped(data.type(), Shapes.dims(shape))));
        });
  }

  @Override
  default Tensor fromBytes(byte[] bytes, DType dtype, Shape shape) {
    return call(
        "from_bytes",
        frame ->
            RawBytes.upload(
                frame, typeOf(dtype, shape), ByteBuffer.wrap(required(bytes, "bytes"))));
  }

  @Override
  default Tensor fromBytes(ByteBuffer bytes, DType dtype, Shape shape) {
    return call(
        "from_bytes",
        frame -> RawBytes.upload(frame, typeOf(dtype, shape), required(bytes, "bytes")));
  }

  @Override
  default Tensor fromBytes(InputStream bytes, DType dtype, Shape shape) {
    return call(
        "from_bytes",
        frame -> RawBytes.upload(frame, typeOf(dtype, shape), required(bytes, "bytes")));
  }

  private static TensorType typeOf(DType dtype, Shape shape) {
    return TensorType.of(required(dtype, "dtype"), Shapes.dims(shape));
  }

  @Override
  default Tensor arange(Number start, Number stop, Number step, @Nullable DType dtype) {
    return call(
        "arange",
        frame ->
            Ranges.arange(
                frame,
                required(start, "start"),
                required(stop, "stop"),
                required(step, "step"),
                dtype));
  }

  @Override
  default Tensor zerosLike(Tensor x, @Nullable DType dtype) {
    return call("zeros_like", x, value -> value.frame().zeros(typeLike(value, dtype)));
  }

  @Override
  default Tensor fullLike(Tensor x, Object fillValue, @Nullable DType dtype) {
    return call(
        "full_like",
        x,
        value -> filled(value.frame(), value.dims(), fillValue, typeLike(value, dtype).dtype()));
  }

  static TensorType typeLike(Value x, @Nullable DType dtype) {
    return dtype == null ? x.type() : x.type().withDtype(dtype);
  }

  /** A tensor of this shape, from a literal or from data that broadcasts to it. */
  static Value filled(Frame frame, long[] dims, Object fillValue, @Nullable DType dtype) {
    Object fill =
        required(fillValue instanceof Literal literal ? literal.value() : fillValue, "fill_value");
    if (fill instanceof Tensor tensor) {
      // Only array moves a tensor between devices or backends.
      frame.use(tensor, "fill_value");
    }
    JavaData data = JavaData.of(frame, fill, dtype);
    TensorType type = frame.withinLimit(TensorType.of(data.type().dtype(), dims));
    if (Literals.isLiteral(fill)) {
      return frame.full(type, fill);
    }
    Shapes.requireBroadcastsTo(data.type(), type);
    return data.make().broadcastTo(dims);
  }
}
