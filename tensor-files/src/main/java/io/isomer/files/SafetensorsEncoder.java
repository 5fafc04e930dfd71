package io.isomer.files;

import com.fasterxml.jackson.core.JsonGenerator;
import io.isomer.Tensor;
import io.isomer.files.internal.PendingFile;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Writes .safetensors. The header comes first and lists every tensor, so their bytes wait in a
 * scratch file.
 */
final class SafetensorsEncoder implements Encoder {
  private final FileChannel out;
  private final FileChannel scratch;
  private final List<Waiting> tensors = new ArrayList<>();

  private record Waiting(String name, TensorType type, long scratchOffset) {}

  SafetensorsEncoder(FileChannel out, FileChannel scratch) {
    this.out = out;
    this.scratch = scratch;
  }

  @Override
  public void add(String name, Tensor tensor) throws IOException {
    if (name.equals(Safetensors.METADATA)) {
      throw new IllegalArgumentException(".safetensors reserves this name; choose another");
    }
    Waiting waiting =
        new Waiting(
            name, TensorType.of(tensor.dtype(), tensor.shape().asArray()), scratch.position());
    try (OutputStream bytes = PendingFile.streamTo(scratch)) {
      tensor.writeBytes(bytes);
    }
    tensors.add(waiting);
  }

  @Override
  public void finish(Map<String, String> metadata) throws IOException {
    long[] offsets = alignedOffsets();
    byte[] header = header(metadata, offsets);
    try (OutputStream bytes = PendingFile.streamTo(out)) {
      bytes.write(
          ByteBuffer.allocate(Long.BYTES)
              .order(ByteOrder.LITTLE_ENDIAN)
              .putLong(header.length)
              .array());
      bytes.write(header);
    }
    // Last first, cutting the scratch file as it goes, so that the disk never holds everything
    // twice.
    for (int i = tensors.size() - 1; i >= 0; i--) {
      Waiting tensor = tensors.get(i);
      out.position(Long.BYTES + header.length + offsets[i]);
      for (long done = 0; done < tensor.type.byteSize(); ) {
        long moved =
            scratch.transferTo(tensor.scratchOffset + done, tensor.type.byteSize() - done, out);
        if (moved <= 0) {
          throw new IOException("the scratch file ended early");
        }
        done += moved;
      }
      scratch.truncate(tensor.scratchOffset);
    }
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }

  /**
   * Widest elements first: that aligns every tensor for readers that map the file, without gaps.
   */
  private long[] alignedOffsets() {
    long[] offsets = new long[tensors.size()];
    long next = 0;
    for (int itemSize = Long.BYTES; itemSize > 0; itemSize /= 2) {
      for (int i = 0; i < offsets.length; i++) {
        TensorType type = tensors.get(i).type;
        if (type.dtype().itemSize() == itemSize) {
          offsets[i] = next;
          next += type.byteSize();
        }
      }
    }
    return offsets;
  }

  private byte[] header(Map<String, String> metadata, long[] offsets) throws IOException {
    StringWriter fields = new StringWriter();
    try (JsonGenerator json = HeaderJson.writer(fields)) {
      json.writeStartObject();
      if (!metadata.isEmpty()) {
        json.writeObjectFieldStart(Safetensors.METADATA);
        for (Map.Entry<String, String> pair : metadata.entrySet()) {
          json.writeStringField(pair.getKey(), pair.getValue());
        }
        json.writeEndObject();
      }
      for (int i = 0; i < offsets.length; i++) {
        TensorType type = tensors.get(i).type;
        json.writeObjectFieldStart(tensors.get(i).name);
        json.writeStringField("dtype", Safetensors.code(type.dtype()));
        json.writeFieldName("shape");
        json.writeArray(type.dims(), 0, type.rank());
        json.writeFieldName("data_offsets");
        json.writeArray(new long[] {offsets[i], offsets[i] + type.byteSize()}, 0, 2);
        json.writeEndObject();
      }
      json.writeEndObject();
    }
    byte[] text = fields.toString().getBytes(StandardCharsets.UTF_8);
    if (text.length > Safetensors.MAX_HEADER) {
      throw new IllegalArgumentException(
          "names and metadata take "
              + text.length
              + " bytes, above the format's limit of "
              + Safetensors.MAX_HEADER);
    }
    byte[] padded = Arrays.copyOf(text, text.length + Math.floorMod(-text.length, Long.BYTES));
    Arrays.fill(padded, text.length, padded.length, (byte) ' ');
    return padded;
  }
}
