package io.isomer.conformance.internal.data;

import io.isomer.Backend;
import io.isomer.DType;
import io.isomer.Tensor;
import io.isomer.spi.TensorType;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.tensorflow.ndarray.Shape;

/**
 * A tensor's dtype, shape and bits, on the Java heap. Immutable.
 *
 * <p>A <em>part</em> is an element, or one half of a complex element.
 */
public final class HostTensor {
  private static final byte[] NO_BYTES = {};
  private static final String[] NO_STRINGS = {};

  private final TensorType type;
  private final byte[] bytes;
  private final String[] strings;

  private HostTensor(TensorType type, byte[] bytes, String[] strings) {
    this.type = type;
    this.bytes = bytes;
    this.strings = strings;
  }

  /** Takes over an array of little-endian bytes. */
  public static HostTensor ofBytes(TensorType type, byte[] bytes) {
    return new HostTensor(type, bytes, NO_STRINGS);
  }

  /** Takes over an array of strings. */
  public static HostTensor ofStrings(TensorType type, String[] strings) {
    return new HostTensor(type, NO_BYTES, strings);
  }

  /** A numeric tensor from the bits of each part, which are asked for in order. */
  public static HostTensor ofParts(TensorType type, IntToLongFunction bits) {
    int width = type.dtype().realPart().itemSize();
    byte[] bytes = new byte[Math.toIntExact(type.byteSize())];
    for (int part = 0; part < bytes.length / width; part++) {
      long value = bits.applyAsLong(part);
      for (int i = 0; i < width; i++) {
        bytes[part * width + i] = (byte) (value >> (8 * i));
      }
    }
    return ofBytes(type, bytes);
  }

  public static HostTensor download(Tensor tensor) {
    TensorType type = TensorType.of(tensor.dtype(), tensor.shape().asArray());
    return type.dtype() == DType.STRING
        ? ofStrings(type, tensor.toStringArray())
        : ofBytes(type, tensor.toBytes());
  }

  public Tensor upload(Backend backend) {
    Shape shape = Shape.of(type.dims());
    return dtype() == DType.STRING
        ? backend.array(strings, shape, DType.STRING)
        : backend.fromBytes(bytes, dtype(), shape);
  }

  public TensorType type() {
    return type;
  }

  public DType dtype() {
    return type.dtype();
  }

  public int size() {
    return (int) type.size();
  }

  public int partsPerElement() {
    return dtype().isComplex() ? 2 : 1;
  }

  public String string(int index) {
    return strings[index];
  }

  public String hex() {
    return HexFormat.of().formatHex(bytes);
  }

  /** The bits of one part, zero-extended. */
  public long bits(int part) {
    int width = dtype().realPart().itemSize();
    long bits = 0;
    for (int i = 0; i < width; i++) {
      bits |= (bytes[part * width + i] & 0xffL) << (8 * i);
    }
    return bits;
  }

  /** One part of a float or complex tensor. */
  public double part(int part) {
    return FloatFormat.of(dtype()).decode(bits(part));
  }

  /** One element of an integer or bool tensor. */
  public BigInteger integer(int index) {
    if (dtype().isSignedInteger()) {
      int unused = 64 - 8 * dtype().itemSize();
      return BigInteger.valueOf((bits(index) << unused) >> unused);
    }
    return new BigInteger(Long.toUnsignedString(bits(index)));
  }

  /** The absolute value of an element of a float or complex tensor. */
  public double modulus(int index) {
    return dtype().isComplex()
        ? Math.hypot(part(2 * index), part(2 * index + 1))
        : Math.abs(part(index));
  }

  /** A float or complex tensor with each part changed; a part that stays keeps its bits. */
  public HostTensor mapParts(IntToDoubleFunction value) {
    FloatFormat format = FloatFormat.of(dtype());
    return ofParts(
        type,
        part -> {
          double changed = value.applyAsDouble(part);
          return Double.compare(changed, part(part)) == 0 ? bits(part) : format.encode(changed);
        });
  }

  /** A tensor of this shape, whose element i is element {@code source(i)} of this one. */
  public HostTensor gather(long[] dims, IntUnaryOperator source) {
    TensorType result = TensorType.of(dtype(), dims);
    if (dtype() == DType.STRING) {
      String[] picked = new String[(int) result.size()];
      Arrays.setAll(picked, i -> strings[source.applyAsInt(i)]);
      return ofStrings(result, picked);
    }
    int parts = partsPerElement();
    return ofParts(result, part -> bits(source.applyAsInt(part / parts) * parts + part % parts));
  }

  /** One element as a number, a boolean or quoted text. */
  public String describe(int index) {
    if (dtype() == DType.STRING) {
      return Text.quoted(strings[index]);
    }
    if (dtype() == DType.BOOL && bits(index) <= 1) {
      return String.valueOf(bits(index) == 1);
    }
    if (dtype().isComplex()) {
      return "(" + describePart(2 * index) + ", " + describePart(2 * index + 1) + ")";
    }
    return dtype().isFloat() ? describePart(index) : integer(index).toString();
  }

  /** The bits of one element in hexadecimal, most significant first; for a string, its UTF-8. */
  public String describeBits(int index) {
    if (dtype() == DType.STRING) {
      return "utf-8 "
          + Text.abridged(
              HexFormat.of().formatHex(strings[index].getBytes(StandardCharsets.UTF_8)));
    }
    StringJoiner text = new StringJoiner(", ");
    for (int part = index * partsPerElement(); part < (index + 1) * partsPerElement(); part++) {
      text.add("0x" + HexFormat.of().toHexDigits(bits(part), 2 * dtype().realPart().itemSize()));
    }
    return text.toString();
  }

  private String describePart(int part) {
    return dtype().realPart() == DType.FLOAT64
        ? Double.toString(part(part))
        : Float.toString((float) part(part));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HostTensor tensor
        && type.equals(tensor.type)
        && Arrays.equals(bytes, tensor.bytes)
        && Arrays.equals(strings, tensor.strings);
  }

  @Override
  public int hashCode() {
    return Objects.hash(type, Arrays.hashCode(bytes), Arrays.hashCode(strings));
  }

  /** The type and the first few elements. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", type + "{", size() > 8 ? ", ...}" : "}");
    for (int i = 0; i < Math.min(size(), 8); i++) {
      text.add(describe(i));
    }
    return text.toString();
  }
}
