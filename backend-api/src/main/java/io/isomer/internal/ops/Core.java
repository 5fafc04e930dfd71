package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;
import static io.isomer.internal.types.Checks.required;

import io.isomer.DType;
import io.isomer.Literal;
import io.isomer.Tensor;
import io.isomer.internal.host.JavaData;
import io.isomer.internal.host.RawBytes;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Checks;
import io.isomer.internal.types.Literals;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The core operations that move data in, reinterpret it and convert it. */
@Ops(Family.CORE)
public final class Core {

  private Core() {}

  @Op
  public static Value view(Value x, @Default("null") @Nullable DType dtype) {
    DType target = dtype != null ? dtype : x.dtype();
    long[] dims = viewedDims(x.type(), target);
    if (target == x.dtype()) {
      return x;
    }
    return target == DType.BOOL ? x.view(DType.UINT8, dims).cast(DType.BOOL) : x.view(target, dims);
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
    return invalid("cannot read " + source + " as " + target + ": " + why);
  }

  @Op
  public static Value cast(Value x, DType dtype) {
    Checks.castable(x.dtype(), dtype);
    return x.cast(dtype);
  }

  @Op
  public static Value reshape(Value x, @Dims(varargs = true) long[] newshape) {
    return x.context().run(OpCode.RESHAPE, Shapes.reshaped(x.type(), newshape), OpContext.NONE, x);
  }

  @Op
  public static Value array(
      OpContext context,
      Object x,
      @Default("null") @Nullable DType dtype,
      @Default("0") int ndmin) {
    if (ndmin < 0 || ndmin > TensorType.MAX_RANK) {
      throw invalid("ndmin is " + ndmin + ", but a rank is from 0 to " + TensorType.MAX_RANK);
    }
    JavaData data = JavaData.of(context, x, dtype);
    return data.maker()
        .apply(
            context.withinLimit(
                TensorType.of(data.type().dtype(), Shapes.withRank(data.type().dims(), ndmin))));
  }

  @Op
  public static Value array(
      OpContext context, Object x, @Dims long[] shape, @Default("null") @Nullable DType dtype) {
    JavaData data = JavaData.of(context, x, dtype);
    return data.maker().apply(context.withinLimit(Shapes.reshaped(data.type(), shape)));
  }

  @Op
  public static Value fromBytes(OpContext context, byte[] bytes, DType dtype, @Dims long[] shape) {
    return RawBytes.upload(context, TensorType.of(dtype, shape), ByteBuffer.wrap(bytes));
  }

  @Op
  public static Value fromBytes(
      OpContext context, ByteBuffer bytes, DType dtype, @Dims long[] shape) {
    return RawBytes.upload(context, TensorType.of(dtype, shape), bytes);
  }

  @Op
  public static Value fromBytes(
      OpContext context, InputStream bytes, DType dtype, @Dims long[] shape) {
    return RawBytes.upload(context, TensorType.of(dtype, shape), bytes);
  }

  @Op
  public static Value zerosLike(Value x, @Default("null") @Nullable DType dtype) {
    return Constants.zeros(x.context(), typeLike(x, dtype));
  }

  @Op
  public static Value fullLike(Value x, Object fillValue, @Default("null") @Nullable DType dtype) {
    return filled(x.context(), x.dims(), fillValue, typeLike(x, dtype).dtype());
  }

  static TensorType typeLike(Value x, @Nullable DType dtype) {
    return dtype == null ? x.type() : x.type().withDtype(dtype);
  }

  /** A tensor of this shape, from a literal or from data that broadcasts to it. */
  static Value filled(OpContext context, long[] dims, Object fillValue, @Nullable DType dtype) {
    Object fill =
        required(fillValue instanceof Literal literal ? literal.value() : fillValue, "fill_value");
    if (fill instanceof Tensor tensor) {
      // Only array moves a tensor between devices or backends.
      context.use(tensor, "fill_value");
    }
    JavaData data = JavaData.of(context, fill, dtype);
    TensorType type = context.withinLimit(TensorType.of(data.type().dtype(), dims));
    if (Literals.isLiteral(fill)) {
      return Constants.full(context, type, fill);
    }
    Shapes.requireBroadcastsTo(data.type(), type);
    return data.make().broadcastTo(dims);
  }
}
