package io.isomer.files;

import io.isomer.DType;
import io.isomer.spi.TensorType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads .safetensors: a length, a JSON header, then the tensors' bytes without gaps. */
final class Safetensors {
  static final String METADATA = "__metadata__";

  /** The format's own limit. */
  static final int MAX_HEADER = 100_000_000;

  private Safetensors() {}

  /** The format's name for a dtype, or null if it has none. */
  static @Nullable String code(DType dtype) {
    int bits = dtype.itemSize() * Byte.SIZE;
    return switch (dtype) {
      case BOOL -> "BOOL";
      case INT8, INT16, INT32, INT64 -> "I" + bits;
      case UINT8, UINT16, UINT32, UINT64 -> "U" + bits;
      case FLOAT16, FLOAT32, FLOAT64 -> "F" + bits;
      case BFLOAT16 -> "BF16";
      case FLOAT8_E4M3FN -> "F8_E4M3";
      case FLOAT8_E5M2 -> "F8_E5M2";
      case COMPLEX64 -> "C64";
      case COMPLEX128, STRING -> null;
    };
  }

  static Contents open(OpenFile file) throws IOException {
    long size = file.size();
    InputStream in = ExactStream.of(file, 0, size);
    long length =
        ByteBuffer.wrap(in.readNBytes(Long.BYTES)).order(ByteOrder.LITTLE_ENDIAN).getLong();
    if (Long.compareUnsigned(length, size - Long.BYTES) > 0) {
      throw Faults.truncated("the header", Long.toUnsignedString(length), size - Long.BYTES);
    }
    if (length > MAX_HEADER) {
      throw Faults.badHeader("its " + length + " bytes are above the limit of " + MAX_HEADER);
    }
    Map<String, @Nullable Object> header =
        HeaderJson.read(Utf8.header(in.readNBytes((int) length)));
    Map<String, String> metadata = metadata(header.remove(METADATA));
    long dataStart = Long.BYTES + length;
    List<Span> spans = new ArrayList<>();
    Map<String, Contents.Entry> entries = new LinkedHashMap<>();
    for (Map.Entry<String, @Nullable Object> field : header.entrySet()) {
      try {
        if (!(field.getValue() instanceof Map<?, ?> fields)) {
          throw Faults.badHeader("expected dtype, shape and data_offsets");
        }
        Span span = Span.parse(field.getKey(), fields, size - dataStart);
        spans.add(span);
        entries.put(
            span.name,
            entry(fields, span, () -> ExactStream.of(file, dataStart + span.begin, span.length())));
      } catch (TensorFileException e) {
        throw Faults.at("tensor " + Faults.quote(field.getKey()), e);
      }
    }
    requireTiling(spans, size - dataStart);
    return new Contents(TensorFormat.SAFETENSORS, entries, metadata, List.of(), file);
  }

  private static Contents.Entry entry(Map<?, ?> fields, Span span, ByteSource data)
      throws TensorFileException {
    if (!(fields.get("dtype") instanceof String code)) {
      throw Faults.badHeader("dtype must be a string");
    }
    for (DType dtype : DType.values()) {
      if (code.equals(code(dtype))) {
        TensorType type = HeaderFields.type(dtype, HeaderFields.integers(fields, "shape"));
        if (type.byteSize() != span.length()) {
          throw Faults.badHeader(
              type
                  + " needs "
                  + type.byteSize()
                  + " bytes, but its data_offsets span "
                  + span.length());
        }
        return () -> new Stored(type, data);
      }
    }
    return new Unknown(code, fields, new Stored(TensorType.of(DType.UINT8, span.length()), data));
  }

  private static Map<String, String> metadata(@Nullable Object value) throws TensorFileException {
    if (value == null) {
      return Map.of();
    }
    if (!(value instanceof Map<?, ?> fields)
        || !fields.values().stream().allMatch(String.class::isInstance)) {
      throw Faults.badHeader(METADATA + " must map strings to strings");
    }
    Map<String, String> metadata = new LinkedHashMap<>();
    fields.forEach((key, text) -> metadata.put((String) key, (String) text));
    return Collections.unmodifiableMap(metadata);
  }

  /** The format forbids overlaps and gaps. */
  private static void requireTiling(List<Span> spans, long dataLength) throws TensorFileException {
    spans.sort(Comparator.comparingLong(Span::begin).thenComparingLong(Span::end));
    long covered = 0;
    for (Span span : spans) {
      if (span.begin != covered) {
        throw Faults.badHeader(
            "tensor "
                + Faults.quote(span.name)
                + (span.begin < covered ? " overlaps another" : " has a gap before it"));
      }
      covered = span.end;
    }
    if (covered != dataLength) {
      throw Faults.badHeader("the last " + (dataLength - covered) + " bytes belong to no tensor");
    }
  }

  private record Span(String name, long begin, long end) {
    static Span parse(String name, Map<?, ?> fields, long dataLength) throws TensorFileException {
      long[] offsets = HeaderFields.integers(fields, "data_offsets");
      if (offsets.length != 2 || offsets[0] < 0 || offsets[1] < offsets[0]) {
        throw Faults.badHeader(
            "data_offsets " + Faults.quote(Arrays.toString(offsets)) + " is not a range");
      }
      if (offsets[1] > dataLength) {
        throw Faults.truncated("the data", offsets[1], dataLength);
      }
      return new Span(name, offsets[0], offsets[1]);
    }

    long length() {
      return end - begin;
    }
  }

  private record Unknown(String code, Map<?, ?> fields, Stored bytes) implements Contents.Entry {
    @Override
    public StoredTensor locate() throws TensorFileException {
      throw TensorFileException.unknownDtype(
          "there is no dtype for "
              + Faults.quote(code)
              + "; TensorFile.openBytes gives its bytes"
              + (code.startsWith("F8_") ? ", or save t.float() from PyTorch" : ""));
    }

    @Override
    public StoredTensor locateBytes() {
      return bytes;
    }

    @Override
    public long[] dims() throws TensorFileException {
      return HeaderFields.type(DType.UINT8, HeaderFields.integers(fields, "shape")).dims();
    }
  }

  private record Stored(TensorType type, ByteSource data) implements StoredTensor {
    @Override
    public InputStream openBytes() throws IOException {
      return data.open();
    }
  }
}
