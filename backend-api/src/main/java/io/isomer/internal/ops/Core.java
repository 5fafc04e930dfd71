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

  /**
   * Reinterprets the bytes of a tensor as another dtype, without a copy.
   *
   * <p>To convert the values instead, use {@code cast}. A view as bool is {@code view(x, UINT8) !=
   * 0}, which does copy. Taking a gradient through a view as another dtype throws.
   *
   * <pre>{@code
   * k.view(k.ones(2, 3), DType.UINT8); // shape (2, 12)
   * }</pre>
   *
   * @param x a numeric tensor of any shape
   * @param dtype the dtype to read the bytes as; null, the default, keeps x's
   * @return a new handle on x's storage, with the last dimension scaled by the old item size over
   *     the new
   * @throws IllegalArgumentException if either dtype is string, the new last dimension is not a
   *     whole number, or x is a scalar and the item sizes differ
   */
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

  /**
   * Converts the elements of a tensor to another dtype.
   *
   * <p>Integer to integer wraps. Float to integer drops the fraction and saturates, and NaN gives
   * 0. A float result is rounded once, ties to even, and overflows to infinity (to NaN in
   * float8_e4m3fn). To bool is {@code x != 0}, so NaN is true. Complex to real keeps the real part.
   *
   * <pre>{@code
   * k.cast(k.array(new float[] {-1.7f, 300f}), DType.INT8); // [-1, 127]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param dtype the dtype of the result
   * @return a tensor of x's shape, which shares x's storage if the dtype is already x's
   * @throws IllegalArgumentException if the cast is between strings and numbers
   */
  @Op
  public static Value cast(Value x, DType dtype) {
    Checks.castable(x.dtype(), dtype);
    return x.cast(dtype);
  }

  /**
   * Gives a tensor a new shape, without copying or reordering its elements.
   *
   * <pre>{@code
   * k.reshape(k.arange(6), -1, 2); // [[0, 1], [2, 3], [4, 5]]
   * }</pre>
   *
   * @param x a tensor of any shape and dtype
   * @param newshape the new dimensions, of which one may be -1 and is then inferred
   * @return a tensor of the new shape and x's dtype, which shares x's storage
   * @throws IllegalArgumentException if the number of elements would change, more than one
   *     dimension is -1, one is below -1, or the others multiply to 0 beside a -1
   */
  @Op
  public static Value reshape(Value x, @Dims(varargs = true) long[] newshape) {
    return x.context().run(OpCode.RESHAPE, Shapes.reshaped(x.type(), newshape), OpContext.NONE, x);
  }

  /**
   * Creates a tensor from Java data, or from a tensor of any backend and device.
   *
   * <p>The tensor is made on this backend's device, and later changes to the source never show in
   * it. With no dtype the Java type decides: {@code byte}, {@code short}, {@code int} and {@code
   * long} give int8 to int64, {@code float} float32, {@code double} float64, {@code boolean} bool
   * and {@code String} string.
   *
   * <p>Typed data (a primitive array, an NIO buffer, an {@code NdArray} or a tensor) changes dtype
   * as {@code cast} does. Numbers that are passed alone or in lists must fit the dtype, though an
   * integer dtype drops their fractions.
   *
   * <pre>{@code
   * k.array(new float[][] {{1, 2}, {3, 4}}); // float32, shape (2, 2)
   * k.array(List.of(1, 2, 3), DType.UINT8); // uint8, shape (3)
   * }</pre>
   *
   * @param x an array of any rank, an NIO buffer, an {@code NdArray}, a tensor, or a number,
   *     boolean or string, alone or in nested lists
   * @param dtype the dtype of the result; null, the default, takes it from x
   * @param ndmin the least rank, reached by prepending dimensions of 1; 0 by default
   * @return a tensor with the shape and values of x
   * @throws IllegalArgumentException if x is ragged, holds a null, mixes strings with numbers or is
   *     of another Java type, a number does not fit the dtype, the conversion is between strings
   *     and numbers, or ndmin is not from 0 to 64
   * @throws IllegalStateException if x is being traced by {@code compile} on another backend
   */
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

  /**
   * Creates a tensor of a given shape from flat data in row-major order.
   *
   * <p>The tensor is made on this backend's device, and later changes to the source never show in
   * it. With no dtype the Java type decides: {@code byte}, {@code short}, {@code int} and {@code
   * long} give int8 to int64, {@code float} float32, {@code double} float64, {@code boolean} bool
   * and {@code String} string.
   *
   * <p>Typed data (a primitive array, an NIO buffer, an {@code NdArray} or a tensor) changes dtype
   * as {@code cast} does. Numbers that are passed alone or in lists must fit the dtype, though an
   * integer dtype drops their fractions.
   *
   * <pre>{@code
   * k.array(new int[] {1, 2, 3, 4}, Shape.of(2, 2)); // [[1, 2], [3, 4]]
   * }</pre>
   *
   * @param x the elements, such as a primitive array, a list or the remaining elements of an NIO
   *     buffer
   * @param shape the shape of the result, in which one dimension may be -1 and is then inferred
   * @param dtype the dtype of the result; null, the default, takes it from x
   * @return a tensor of the given shape
   * @throws IllegalArgumentException if the shape holds another number of elements than x, x is
   *     ragged, holds a null or is of an unsupported Java type, a number does not fit the dtype, or
   *     the conversion is between strings and numbers
   * @throws IllegalStateException if x is being traced by {@code compile} on another backend
   */
  @Op(byName = false)
  public static Value array(
      OpContext context, Object x, @Dims long[] shape, @Default("null") @Nullable DType dtype) {
    JavaData data = JavaData.of(context, x, dtype);
    return data.maker().apply(context.withinLimit(Shapes.reshaped(data.type(), shape)));
  }

  /**
   * Creates a tensor from raw bytes, in little-endian and row-major order.
   *
   * <p>The bytes are copied, and a bool is true where its byte is not 0. Of a {@code ByteBuffer}
   * the remaining bytes are read; its position stays and its byte order is ignored. Of an {@code
   * InputStream}, which serves tensors of any size, exactly the tensor's bytes are read, and it is
   * left open. Read a stream outside {@code compile}, which runs its function more than once.
   *
   * <pre>{@code
   * k.fromBytes(new byte[] {1, 0, 0, 1}, DType.INT16, Shape.of(2)); // [1, 256]
   * }</pre>
   *
   * @param bytes the bytes of the elements, as {@code Tensor.toBytes} gives them
   * @param dtype the dtype of the elements
   * @param shape the shape of the result
   * @return a tensor of the given shape and dtype
   * @throws IllegalArgumentException if an array or buffer does not hold exactly the tensor's
   *     bytes, a stream ends early, the dtype is string, or a dimension is negative
   * @throws java.io.UncheckedIOException if the bytes come from a stream, and it fails
   */
  @Op
  public static Value fromBytes(OpContext context, byte[] bytes, DType dtype, @Dims long[] shape) {
    return RawBytes.upload(context, TensorType.of(dtype, shape), ByteBuffer.wrap(bytes));
  }

  /**
   * Creates a tensor from raw bytes, in little-endian and row-major order.
   *
   * <p>The bytes are copied, and a bool is true where its byte is not 0. Of a {@code ByteBuffer}
   * the remaining bytes are read; its position stays and its byte order is ignored. Of an {@code
   * InputStream}, which serves tensors of any size, exactly the tensor's bytes are read, and it is
   * left open. Read a stream outside {@code compile}, which runs its function more than once.
   *
   * <pre>{@code
   * k.fromBytes(new byte[] {1, 0, 0, 1}, DType.INT16, Shape.of(2)); // [1, 256]
   * }</pre>
   *
   * @param bytes the bytes of the elements, as {@code Tensor.toBytes} gives them
   * @param dtype the dtype of the elements
   * @param shape the shape of the result
   * @return a tensor of the given shape and dtype
   * @throws IllegalArgumentException if an array or buffer does not hold exactly the tensor's
   *     bytes, a stream ends early, the dtype is string, or a dimension is negative
   * @throws java.io.UncheckedIOException if the bytes come from a stream, and it fails
   */
  @Op
  public static Value fromBytes(
      OpContext context, ByteBuffer bytes, DType dtype, @Dims long[] shape) {
    return RawBytes.upload(context, TensorType.of(dtype, shape), bytes);
  }

  /**
   * Creates a tensor from raw bytes, in little-endian and row-major order.
   *
   * <p>The bytes are copied, and a bool is true where its byte is not 0. Of a {@code ByteBuffer}
   * the remaining bytes are read; its position stays and its byte order is ignored. Of an {@code
   * InputStream}, which serves tensors of any size, exactly the tensor's bytes are read, and it is
   * left open. Read a stream outside {@code compile}, which runs its function more than once.
   *
   * <pre>{@code
   * k.fromBytes(new byte[] {1, 0, 0, 1}, DType.INT16, Shape.of(2)); // [1, 256]
   * }</pre>
   *
   * @param bytes the bytes of the elements, as {@code Tensor.toBytes} gives them
   * @param dtype the dtype of the elements
   * @param shape the shape of the result
   * @return a tensor of the given shape and dtype
   * @throws IllegalArgumentException if an array or buffer does not hold exactly the tensor's
   *     bytes, a stream ends early, the dtype is string, or a dimension is negative
   * @throws java.io.UncheckedIOException if the bytes come from a stream, and it fails
   */
  @Op
  public static Value fromBytes(
      OpContext context, InputStream bytes, DType dtype, @Dims long[] shape) {
    return RawBytes.upload(context, TensorType.of(dtype, shape), bytes);
  }

  /**
   * Creates a tensor of zeros with the shape of another.
   *
   * <p>The zero of the string dtype is the empty string. No gradient flows to x.
   *
   * @param x the tensor whose shape and device the result takes
   * @param dtype the dtype of the result; null, the default, keeps x's
   * @return a tensor of x's shape, on x's device
   * @throws IllegalArgumentException if x is null, or the tensor would exceed the backend's size
   *     limit
   */
  @Op
  public static Value zerosLike(Value x, @Default("null") @Nullable DType dtype) {
    return Constants.zeros(x.context(), typeLike(x, dtype));
  }

  /**
   * Creates a tensor with the shape of another, filled with a given value.
   *
   * <p>An integer dtype drops the fraction of the fill, so 2.7 fills an int32 tensor with 2. No
   * gradient flows to x.
   *
   * @param x the tensor whose shape and device the result takes
   * @param fillValue a number, boolean or string, or any data that {@code array} takes and that
   *     broadcasts to x's shape
   * @param dtype the dtype of the result; null, the default, keeps x's
   * @return a tensor of x's shape, on x's device
   * @throws IllegalArgumentException if the fill does not broadcast to the shape, is a number that
   *     does not fit the dtype, would be converted between strings and numbers, or is a tensor of
   *     another backend or device
   */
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
