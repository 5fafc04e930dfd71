package io.isomer.files;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Strict conversions between text and bytes: nothing is replaced in silence. */
final class Utf8 {
  private Utf8() {}

  static String decode(byte[] bytes, int length) throws CharacterCodingException {
    return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, 0, length)).toString();
  }

  static String header(byte[] bytes) throws TensorFileException {
    try {
      return decode(bytes, bytes.length);
    } catch (CharacterCodingException e) {
      throw Faults.badHeader("it is not UTF-8");
    }
  }

  static boolean isWellFormed(String text) {
    return StandardCharsets.UTF_8.newEncoder().canEncode(text);
  }
}
