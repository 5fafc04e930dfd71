package io.isomer.onnx.internal.proto;

import com.google.protobuf.ByteString;
import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Span;
import io.isomer.Tensor;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/** A TensorProto, whose values are in its typed fields, its raw bytes or another file. */
public final class StoredTensor {
  /** Up to this size, bytes are read with the message. */
  static final int SMALL_BYTES = 1 << 11;

  private static final int FLOATS = 4;
  private static final int INTS = 5;
  private static final int STRINGS = 6;
  private static final int LONGS = 7;
  private static final int RAW = 9;
  private static final int DOUBLES = 10;
  private static final int UNSIGNED = 11;
  private static final int EXTERNAL = 13;
  private static final int LOCATION = 14;

  public final ElementType element;
  public final TensorType type;
  private final Message message;

  /** A byte array, an extent or a list of strings; null once it has been read. */
  private @Nullable Object source;

  /** Checks it against its data, and takes that out of the message. */
  public StoredTensor(Message message, DataFiles files) throws IOException {
    this.message = message;
    this.element = ElementType.of(message.integer(2));
    this.type = TensorType.of(element.dtype(), message.integers(1));
    Object found =
        type.dtype() == DType.STRING
            ? message.texts(STRINGS)
            : message.integer(LOCATION) == 1
                ? files.find(message.messages(EXTERNAL), byteSize())
                : bytes();
    long length =
        found instanceof Message.Extent extent
            ? extent.length()
            : found instanceof byte[] bytes ? bytes.length : ((List<?>) found).size();
    long wanted = found instanceof List ? type.size() : byteSize();
    if (length != wanted) {
      throw new IllegalArgumentException(
          type
              + " needs "
              + wanted
              + (found instanceof List ? " strings" : " bytes")
              + ", but has "
              + length);
    }
    this.source = found;
    message.drop(Set.of(FLOATS, INTS, LONGS, RAW, DOUBLES, UNSIGNED, EXTERNAL, LOCATION));
  }

  /** Packed floats have the same bytes as raw ones. */
  static boolean isRaw(int field) {
    return field == RAW || field == FLOATS || field == DOUBLES;
  }

  public long byteSize() {
    return element.isPacked()
        ? (type.size() - 1 + Byte.SIZE / element.bits()) / (Byte.SIZE / element.bits())
        : type.byteSize();
  }

  private Object bytes() {
    int field =
        message.has(RAW)
            ? RAW
            : switch (type.dtype()) {
              case FLOAT32, COMPLEX64 -> FLOATS;
              case FLOAT64, COMPLEX128 -> DOUBLES;
              case INT64 -> LONGS;
              case UINT32, UINT64 -> UNSIGNED;
              default -> INTS;
            };
    List<Object> values = message.values(field);
    if (isRaw(field) && values.size() == 1 && !(values.get(0) instanceof Long)) {
      return values.get(0) instanceof ByteString bytes ? bytes.toByteArray() : values.get(0);
    }
    int width = type.dtype().realPart().itemSize();
    long[] numbers = message.numbers(field, isRaw(field) ? width : 0);
    byte[] bytes = new byte[Math.multiplyExact(numbers.length, width)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (numbers[i / width] >> (Byte.SIZE * (i % width)));
    }
    return bytes;
  }

  /** Its bytes, if they came with the message and are whole elements. */
  public byte @Nullable [] bytesAtHand() {
    return source instanceof byte[] bytes && !element.isPacked() ? bytes : null;
  }

  /** Reads it, once. Packed integers stay so, as a vector of bytes. */
  public Tensor read(Backend k) throws IOException {
    Object from = Objects.requireNonNull(source);
    source = null;
    DType dtype = element.isPacked() ? DType.UINT8 : type.dtype();
    Shape shape = element.isPacked() ? Shape.of(byteSize()) : Shape.of(type.dims());
    if (from instanceof Message.Extent extent) {
      try (FileChannel channel = FileChannel.open(extent.file())) {
        return k.fromBytes(
            Channels.newInputStream(channel.position(extent.offset())), dtype, shape);
      }
    }
    return from instanceof byte[] bytes
        ? k.fromBytes(bytes, dtype, shape)
        : k.array(((List<?>) from).toArray(String[]::new), shape, dtype);
  }

  /** What {@link #read} gave, with one element in each place. */
  public Tensor unpacked(Tensor read) {
    return element.isPacked()
        ? element.unpack(read).get(Span.to(type.size())).reshape(type.dims())
        : read;
  }

  /** The message again, with bytes that are written on demand. */
  public Message withBytes(Consumer<OutputStream> writer) {
    return type.dtype() == DType.STRING
        ? message
        : message.with(RAW, new Message.Blob(byteSize(), writer));
  }

  /** The message again, with its bytes in another file. */
  public Message withExternal(String location, long offset) {
    Message changed = message.with(LOCATION, 1L);
    for (List<String> entry :
        List.of(
            List.of("location", location),
            List.of("offset", Long.toString(offset)),
            List.of("length", Long.toString(byteSize())))) {
      changed = changed.with(EXTERNAL, Message.empty().with(1, entry.get(0)).with(2, entry.get(1)));
    }
    return changed;
  }

  public boolean isLarge() {
    return type.dtype() != DType.STRING && byteSize() > SMALL_BYTES;
  }
}
