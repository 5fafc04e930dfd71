package io.isomer.onnx.internal.proto;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A protobuf message as its numbered fields, so that it is written back with all that it had. The
 * bytes of large tensors stay in the file.
 */
public final class Message {
  /** Protobuf's own limits. */
  public static final long MAX_BYTES = Integer.MAX_VALUE;

  private static final int MAX_DEPTH = 100;

  private static final int MAX_FIELDS = 10_000_000;

  /** The messages that are or may hold tensors. Any other stays bytes until it is asked for. */
  public enum Type {
    MODEL,
    GRAPH,
    FUNCTION,
    NODE,
    ATTRIBUTE,
    TENSOR,
    OTHER;

    @Nullable Type of(int field) {
      return switch (this) {
        case MODEL -> field == 7 ? GRAPH : field == 25 ? FUNCTION : null;
        case GRAPH -> field == 1 ? NODE : field == 5 ? TENSOR : null;
        case FUNCTION -> field == 7 ? NODE : field == 11 ? ATTRIBUTE : null;
        case NODE -> field == 5 ? ATTRIBUTE : null;
        case ATTRIBUTE -> field == 5 ? TENSOR : field == 6 ? GRAPH : null;
        case TENSOR, OTHER -> null;
      };
    }
  }

  /** Bytes in a file. */
  record Extent(Path file, long offset, long length) {}

  /** Bytes that are made as they are written. */
  record Blob(long length, Consumer<OutputStream> writer) {}

  /** Its value is a Long, a ByteString, a Message, an Extent or a Blob. */
  private record Field(int number, int wireType, Object value) {}

  private final Type type;
  private final List<Field> fields;

  private Message(Type type, List<Field> fields) {
    this.type = type;
    this.fields = fields;
  }

  static Message empty() {
    return new Message(Type.OTHER, List.of());
  }

  public static Message read(Path file, Type type) throws IOException {
    long size = Files.size(file);
    if (size > MAX_BYTES) {
      throw new IllegalArgumentException(
          "it has " + size + " bytes, and ONNX allows 2 GiB; export it with external data");
    }
    try (InputStream in = Files.newInputStream(file)) {
      CodedInputStream coded = CodedInputStream.newInstance(in);
      // The protobuf that Spark 3.5 brings stops at 64 MiB.
      coded.setSizeLimit(Integer.MAX_VALUE);
      return new Parser(coded, file).message(type, (int) size, 0);
    }
  }

  private static final class Parser {
    final CodedInputStream in;
    final @Nullable Path file;
    int count;

    Parser(CodedInputStream in, @Nullable Path file) {
      this.in = in;
      this.file = file;
    }

    Message message(Type type, int length, int depth) throws IOException {
      if (depth > MAX_DEPTH) {
        throw new IllegalArgumentException("its messages nest more than " + MAX_DEPTH + " deep");
      }
      int outer = in.pushLimit(length);
      List<Field> fields = new ArrayList<>();
      while (in.getBytesUntilLimit() > 0) {
        if (++count > MAX_FIELDS) {
          throw new IllegalArgumentException("it has more than " + MAX_FIELDS + " fields");
        }
        int tag = in.readTag();
        int number = WireFormat.getTagFieldNumber(tag);
        int wireType = tag & 7;
        Object value =
            switch (number == 0 ? -1 : wireType) {
              case WireFormat.WIRETYPE_VARINT -> in.readInt64();
              case WireFormat.WIRETYPE_FIXED64 -> in.readFixed64();
              case WireFormat.WIRETYPE_FIXED32 -> (long) in.readFixed32();
              case WireFormat.WIRETYPE_LENGTH_DELIMITED -> delimited(type, number, depth);
              default -> throw new InvalidProtocolBufferException("a field has the tag " + tag);
            };
        fields.add(new Field(number, wireType, value));
      }
      in.popLimit(outer);
      return new Message(type, fields);
    }

    private Object delimited(Type type, int number, int depth) throws IOException {
      int length = in.readRawVarint32();
      if (length < 0 || length > in.getBytesUntilLimit()) {
        throw new InvalidProtocolBufferException("a field goes past the end");
      }
      Type inner = type.of(number);
      if (inner != null) {
        return message(inner, length, depth + 1);
      } else if (type == Type.TENSOR
          && StoredTensor.isRaw(number)
          && file != null
          && length > StoredTensor.SMALL_BYTES) {
        Extent extent = new Extent(file, in.getTotalBytesRead(), length);
        in.skipRawBytes(length);
        return extent;
      }
      return ByteString.copyFrom(in.readRawBytes(length));
    }
  }

  List<Object> values(int number) {
    List<Object> values = new ArrayList<>();
    for (Field field : fields) {
      if (field.number == number) {
        values.add(field.value);
      }
    }
    return values;
  }

  private static <T> T as(Class<T> kind, Object value) {
    if (!kind.isInstance(value)) {
      throw new IllegalArgumentException("it is damaged: a field has the wrong type");
    }
    return kind.cast(value);
  }

  private static <T> T last(List<T> values, T absent) {
    return values.isEmpty() ? absent : values.get(values.size() - 1);
  }

  public boolean has(int number) {
    return !values(number).isEmpty();
  }

  public long integer(int number) {
    return as(Long.class, last(values(number), 0L));
  }

  public String text(int number) {
    return last(texts(number), "");
  }

  public List<String> texts(int number) {
    return values(number).stream()
        .map(value -> as(ByteString.class, value).toStringUtf8())
        .toList();
  }

  public Message message(int number) {
    return last(messages(number), empty());
  }

  public List<Message> messages(int number) {
    return values(number).stream()
        .map(value -> value instanceof Message known ? known : parsed(as(ByteString.class, value)))
        .toList();
  }

  private static Message parsed(ByteString bytes) {
    try {
      return new Parser(bytes.newCodedInput(), null).message(Type.OTHER, bytes.size(), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The varints of a field, packed or not. */
  public long[] integers(int number) {
    return numbers(number, 0);
  }

  public double[] floats(int number) {
    return Arrays.stream(numbers(number, Float.BYTES))
        .mapToDouble(bits -> Float.intBitsToFloat((int) bits))
        .toArray();
  }

  /** The bits of a field's numbers, of this many bytes each, or 0 for varints. */
  long[] numbers(int number, int width) {
    LongStream.Builder all = LongStream.builder();
    try {
      for (Object value : values(number)) {
        if (value instanceof Long single) {
          all.add(single);
          continue;
        }
        CodedInputStream in = as(ByteString.class, value).newCodedInput();
        while (!in.isAtEnd()) {
          all.add(
              width == 0
                  ? in.readInt64()
                  : width == Float.BYTES ? in.readFixed32() : in.readFixed64());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return all.build().toArray();
  }

  /** A copy with one more field: a number, a text, a message or a blob. */
  Message with(int number, Object value) {
    List<Field> more = new ArrayList<>(fields);
    more.add(
        new Field(
            number,
            value instanceof Long
                ? WireFormat.WIRETYPE_VARINT
                : WireFormat.WIRETYPE_LENGTH_DELIMITED,
            value instanceof String text ? ByteString.copyFromUtf8(text) : value));
    return new Message(type, more);
  }

  /** Forgets some fields. */
  void drop(Set<Integer> numbers) {
    fields.removeIf(field -> numbers.contains(field.number));
  }

  /** Its tensors, at any depth. */
  public List<Message> tensors() {
    return type == Type.TENSOR
        ? List.of(this)
        : fields.stream()
            .filter(field -> field.value instanceof Message)
            .flatMap(field -> ((Message) field.value).tensors().stream())
            .toList();
  }

  /** A copy in which each tensor, at any depth, is replaced. */
  public Message mapTensors(UnaryOperator<Message> function) {
    return type == Type.TENSOR
        ? function.apply(this)
        : new Message(
            type,
            fields.stream()
                .map(
                    field ->
                        field.value instanceof Message inner
                            ? new Field(field.number, field.wireType, inner.mapTensors(function))
                            : field)
                .toList());
  }

  /** The bytes that {@link #write} gives. */
  public long size() {
    long size = 0;
    for (Field field : fields) {
      size +=
          CodedOutputStream.computeTagSize(field.number)
              + switch (field.wireType) {
                case WireFormat.WIRETYPE_VARINT ->
                    CodedOutputStream.computeInt64SizeNoTag((Long) field.value);
                case WireFormat.WIRETYPE_FIXED64 -> Long.BYTES;
                case WireFormat.WIRETYPE_FIXED32 -> Integer.BYTES;
                default -> {
                  long length = length(field.value);
                  yield CodedOutputStream.computeInt64SizeNoTag(length) + length;
                }
              };
    }
    return size;
  }

  private static long length(Object value) {
    return value instanceof Message inner
        ? inner.size()
        : value instanceof Blob blob ? blob.length : ((ByteString) value).size();
  }

  public void write(OutputStream stream) throws IOException {

    CodedOutputStream out = CodedOutputStream.newInstance(stream);
    write(out, stream);
    out.flush();
  }

  private void write(CodedOutputStream out, OutputStream stream) throws IOException {
    for (Field field : fields) {
      out.writeTag(field.number, field.wireType);
      switch (field.wireType) {
        case WireFormat.WIRETYPE_VARINT -> out.writeInt64NoTag((Long) field.value);
        case WireFormat.WIRETYPE_FIXED64 -> out.writeFixed64NoTag((Long) field.value);
        case WireFormat.WIRETYPE_FIXED32 -> out.writeFixed32NoTag(((Long) field.value).intValue());
        default -> out.writeInt64NoTag(length(field.value));
      }
      if (field.value instanceof Message inner) {
        inner.write(out, stream);
      } else if (field.value instanceof Blob blob) {
        out.flush();
        blob.writer.accept(stream);
      } else if (field.value instanceof ByteString bytes) {
        out.writeRawBytes(bytes);
      }
    }
  }
}
