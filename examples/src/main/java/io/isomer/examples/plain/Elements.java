package io.isomer.examples.plain;

import io.isomer.spi.TensorType;
import java.util.function.LongUnaryOperator;

/** A byte array, read and written as the elements of a type. */
final class Elements {
  final TensorType type;
  final byte[] bytes;
  private final int itemSize;

  Elements(TensorType type) {
    this(type, new byte[(int) type.byteSize()]);
  }

  Elements(TensorType type, byte[] bytes) {
    this.type = type;
    this.bytes = bytes;
    this.itemSize = type.dtype().itemSize();
  }

  /** The storage of a new tensor whose element i has these bits. */
  static byte[] generate(TensorType type, LongUnaryOperator bitsAt) {
    Elements result = new Elements(type);
    for (long i = 0; i < type.size(); i++) {
      result.set(i, bitsAt.applyAsLong(i));
    }
    return result.bytes;
  }

  /** The bits of an element that is not complex, extended by its sign if it is a signed integer. */
  long get(long index) {
    int at = (int) (index * itemSize);
    byte top = bytes[at + itemSize - 1];
    long bits = type.dtype().isSignedInteger() ? top : Byte.toUnsignedLong(top);
    for (int i = itemSize - 2; i >= 0; i--) {
      bits = (bits << 8) | Byte.toUnsignedLong(bytes[at + i]);
    }
    return bits;
  }

  /** Keeps the low bytes, so integers wrap. Of a complex number it sets the real part. */
  void set(long index, long bits) {
    for (int i = 0; i < type.dtype().realPart().itemSize(); i++) {
      bytes[(int) (index * itemSize) + i] = (byte) (bits >> (8 * i));
    }
  }

  void copy(long index, Elements source, long sourceIndex, long count) {
    System.arraycopy(
        source.bytes,
        (int) (sourceIndex * itemSize),
        bytes,
        (int) (index * itemSize),
        (int) (count * itemSize));
  }
}
