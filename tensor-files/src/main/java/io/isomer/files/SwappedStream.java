package io.isomer.files;

import java.io.IOException;
import java.io.InputStream;

/** Turns big-endian words into little-endian ones. */
final class SwappedStream extends BlockStream {
  private final InputStream source;
  private final int wordSize;

  SwappedStream(InputStream source, long length, int wordSize) {
    super(length, CHUNK);
    this.source = source;
    this.wordSize = wordSize;
  }

  @Override
  void fill(long position, byte[] block, int count) throws IOException {
    readFully(source, block, count);
    for (int word = 0; word < count; word += wordSize) {
      for (int low = word, high = word + wordSize - 1; low < high; low++, high--) {
        byte swapped = block[low];
        block[low] = block[high];
        block[high] = swapped;
      }
    }
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
