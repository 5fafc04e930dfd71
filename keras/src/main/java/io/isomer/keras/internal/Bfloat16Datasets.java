package io.isomer.keras.internal;

import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.StringData;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Keras stores bfloat16 as an opaque type with no tag, on which jhdf throws. Strings of two bytes
 * have the same layout, so Isomer's copy of the file is changed to call them that.
 */
final class Bfloat16Datasets {
  // The 16 bytes of a datatype message: its header, and then the class and size of the type.
  private static final long HEADER = 0x0300_0800_0100_0000L;
  private static final long OPAQUE = 0x1500_0000_0200_0000L;

  private static final byte STRING_CLASS = 0x13;

  private Bfloat16Datasets() {}

  /** Returns whether the file has any. */
  static boolean makeReadable(Path copy) throws IOException {
    boolean found = false;
    try (FileChannel file =
        FileChannel.open(copy, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      ByteBuffer buffer = ByteBuffer.allocate(1 << 20);
      long before = 0;
      long last = 0;
      for (long start = 0; file.read(buffer.clear(), start) > 0; start += buffer.position()) {
        for (int i = 0; i < buffer.position(); i++) {
          before = before << 8 | last >>> 56;
          last = last << 8 | (buffer.get(i) & 0xff);
          if (before == HEADER && last == OPAQUE) {
            file.write(ByteBuffer.wrap(new byte[] {STRING_CLASS}), start + i + 1 - Long.BYTES);
            found = true;
          }
        }
      }
    }
    return found;
  }

  static boolean isOne(DataType type) {
    return type instanceof StringData && type.getSize() == 2;
  }
}
