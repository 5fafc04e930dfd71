package io.isomer.files;

import io.isomer.spi.TensorType;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The start of a .npy file.
 *
 * @param length the bytes before the data
 */
record NpyHeader(NpyElement element, TensorType type, boolean fortranOrder, int length) {
  /** The first bytes of the file, as Latin-1. */
  static final String MAGIC = "\u0093NUMPY";

  private static final int MAX_TEXT = 1 << 20;
  private static final int MAX_EMPTY_STRINGS = 1 << 20;
  private static final int ALIGNMENT = 64;
  private static final int VERSION_END = 8;
  private static final Set<String> KEYS = Set.of("descr", "fortran_order", "shape");

  /**
   * Reads the header of an array that takes {@code available} bytes, and checks that its data fits.
   */
  static NpyHeader read(InputStream in, long available) throws IOException {
    byte[] start = take(in, 0, VERSION_END, available);
    if (!new String(start, StandardCharsets.ISO_8859_1).startsWith(MAGIC)) {
      throw new TensorFileException(
          "not a NumPy array; an .npz archive holds only what np.savez writes");
    }
    int major = Byte.toUnsignedInt(start[6]);
    if (major < 1 || major > 3 || start[7] != 0) {
      throw new TensorFileException(
          ".npy version "
              + major
              + "."
              + Byte.toUnsignedInt(start[7])
              + " is unknown; versions 1.0, 2.0 and 3.0 can be read");
    }
    int fieldSize = major == 1 ? Short.BYTES : Integer.BYTES;
    byte[] field = Arrays.copyOf(take(in, VERSION_END, fieldSize, available), Long.BYTES);
    long textSize = ByteBuffer.wrap(field).order(ByteOrder.LITTLE_ENDIAN).getLong();
    byte[] text = take(in, VERSION_END + fieldSize, textSize, available);
    NpyHeader header =
        parse(
            major == 3 ? Utf8.header(text) : new String(text, StandardCharsets.ISO_8859_1),
            VERSION_END + fieldSize + text.length);
    header.requireData(available - header.length);
    return header;
  }

  /** The version 1.0 header of a row-major array, which any rank up to 64 fits. */
  static byte[] encode(NpyElement element, long[] dims) {
    String shape =
        Arrays.stream(dims)
            .mapToObj(Long::toString)
            .collect(Collectors.joining(", ", "(", dims.length == 1 ? ",)" : ")"));
    String text =
        "{'descr': '" + element.descr() + "', 'fortran_order': False, 'shape': " + shape + ", }";
    int prefix = VERSION_END + Short.BYTES;
    text += " ".repeat(Math.floorMod(-(prefix + text.length() + 1), ALIGNMENT)) + "\n";
    return ByteBuffer.allocate(prefix + text.length())
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(MAGIC.getBytes(StandardCharsets.ISO_8859_1))
        .put((byte) 1)
        .put((byte) 0)
        .putShort((short) text.length())
        .put(text.getBytes(StandardCharsets.ISO_8859_1))
        .array();
  }

  long dataLength() {
    return type.size() * element.size();
  }

  private static byte[] take(InputStream in, int offset, long count, long available)
      throws IOException {
    if (count > available - offset) {
      throw Faults.truncated("the header", offset + count, available);
    }
    if (count > MAX_TEXT) {
      throw Faults.badHeader("its " + count + " bytes are above the limit of " + MAX_TEXT);
    }
    byte[] bytes = new byte[(int) count];
    BlockStream.readFully(in, bytes, bytes.length);
    return bytes;
  }

  private static NpyHeader parse(String text, int length) throws TensorFileException {
    Map<String, Object> fields = PythonLiteral.parse(text);
    if (!fields.keySet().equals(KEYS)) {
      throw Faults.badHeader(
          "its keys are " + Faults.quote(fields.keySet()) + ", not descr, fortran_order and shape");
    }
    NpyElement element = NpyElement.parse(fields.get("descr"));
    if (!(fields.get("fortran_order") instanceof Boolean fortranOrder)) {
      throw Faults.badHeader("fortran_order must be True or False");
    }
    return new NpyHeader(
        element,
        HeaderFields.type(element.dtype(), HeaderFields.integers(fields, "shape")),
        fortranOrder,
        length);
  }

  private void requireData(long held) throws TensorFileException {
    if (element.size() == 0 && type.size() > MAX_EMPTY_STRINGS) {
      // They take no room in the file, so its size sets no bound on them.
      throw new TensorFileException(
          type.size()
              + " strings of width 0 are above the limit of "
              + MAX_EMPTY_STRINGS
              + "; save a.astype('U1')");
    }
    if (element.size() > 0 && type.size() > held / element.size()) {
      throw Faults.truncated(
          type.toString(),
          BigInteger.valueOf(type.size()).multiply(BigInteger.valueOf(element.size())),
          held);
    }
  }
}
