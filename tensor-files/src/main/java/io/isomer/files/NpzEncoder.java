package io.isomer.files;

import io.isomer.Tensor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes .npz, as ZIP64 where a size or the count needs it. */
final class NpzEncoder implements Encoder {
  /** A fixed time, so that the same tensors give the same file. */
  private static final LocalDateTime TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private static final int MAX_NAME_BYTES = 0xffff - NpzReader.SUFFIX.length();

  private final ZipOutputStream zip;
  private final boolean deflate;

  NpzEncoder(OutputStream out, boolean deflate) {
    this.zip = new ZipOutputStream(out);
    this.deflate = deflate;
  }

  @Override
  public void add(String name, Tensor tensor) throws IOException {
    if (name.indexOf('\0') >= 0 || name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
      throw new IllegalArgumentException(
          "a name in .npz has no NUL and at most " + MAX_NAME_BYTES + " bytes; write .safetensors");
    }
    NpyEncoder.Encoded array = NpyEncoder.encode(tensor);
    ZipEntry entry = new ZipEntry(name + NpzReader.SUFFIX);
    entry.setTimeLocal(TIME);
    if (!deflate) {
      // A stored entry states its size and checksum before its bytes.
      Measure measure = new Measure();
      array.writeTo(measure);
      entry.setMethod(ZipEntry.STORED);
      entry.setSize(measure.size);
      entry.setCrc(measure.checksum.getValue());
    }
    zip.putNextEntry(entry);
    array.writeTo(zip);
    zip.closeEntry();
  }

  @Override
  public void finish(Map<String, String> metadata) throws IOException {
    zip.close();
  }

  @Override
  public void close() {
    // Closing an unfinished archive would write to a file that is being dropped.
  }

  private static final class Measure extends OutputStream {
    private final CRC32 checksum = new CRC32();
    private long size;

    @Override
    public void write(int value) {
      checksum.update(value);
      size++;
    }

    @Override
    public void write(byte[] bytes, int offset, int count) {
      checksum.update(bytes, offset, count);
      size += count;
    }
  }
}
