package io.isomer.files;

import io.isomer.DType;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;

/** NumPy's fixed-width strings: bytes or UTF-32, padded with NULs. */
final class NpyStrings {
  private static final int MAX_COUNT = Integer.MAX_VALUE - 15;

  private NpyStrings() {}

  static String[] read(InputStream bytes, NpyElement element, long count) throws IOException {
    if (count > MAX_COUNT) {
      throw new TensorFileException(count + " strings are above the limit of " + MAX_COUNT);
    }
    String[] strings = new String[(int) count];
    byte[] item = new byte[count == 0 ? 0 : element.size()];
    InputStream in = new BufferedInputStream(bytes);
    for (int i = 0; i < strings.length; i++) {
      BlockStream.readFully(in, item, item.length);
      int length = item.length;
      while (length > 0 && item[length - 1] == 0) {
        length--;
      }
      try {
        strings[i] = element.wordSize() == 1 ? Utf8.decode(item, length) : utf32(item, length);
      } catch (CharacterCodingException e) {
        throw new TensorFileException(
            "string "
                + i
                + " is not valid "
                + (element.wordSize() == 1 ? "UTF-8" : "Unicode")
                + "; decode it in Python, or save a[..., None].view('uint8')",
            e);
      }
    }
    return strings;
  }

  /** The narrowest element that holds all these strings. */
  static NpyElement elementFor(String[] strings) {
    int width = 1;
    for (int i = 0; i < strings.length; i++) {
      if (strings[i].endsWith("\0")) {
        throw new IllegalArgumentException(
            "string " + i + " ends in NUL, which NumPy would drop as padding; remove it first");
      }
      width = Math.max(width, strings[i].codePointCount(0, strings[i].length()));
    }
    int limit = NpyElement.MAX_SIZE / Integer.BYTES;
    if (width > limit) {
      throw new IllegalArgumentException(
          "a string of " + width + " characters is above the limit of " + limit);
    }
    return new NpyElement(DType.STRING, width * Integer.BYTES, Integer.BYTES, false);
  }

  static void write(String[] strings, NpyElement element, OutputStream out) throws IOException {
    byte[] item = new byte[element.size()];
    IntBuffer codePoints = ByteBuffer.wrap(item).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    for (String string : strings) {
      Arrays.fill(item, (byte) 0);
      codePoints.put(0, string.codePoints().toArray());
      out.write(item);
    }
  }

  private static String utf32(byte[] item, int length) throws CharacterCodingException {
    ByteBuffer codePoints = ByteBuffer.wrap(item).order(ByteOrder.LITTLE_ENDIAN);
    StringBuilder string = new StringBuilder();
    while (codePoints.position() < length) {
      int codePoint = codePoints.getInt();
      if (!Character.isValidCodePoint(codePoint)
          || Character.getType(codePoint) == Character.SURROGATE) {
        throw new CharacterCodingException();
      }
      string.appendCodePoint(codePoint);
    }
    return string.toString();
  }
}
