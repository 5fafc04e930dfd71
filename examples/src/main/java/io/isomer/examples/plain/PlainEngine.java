package io.isomer.examples.plain;

import io.isomer.BackendInfo;
import io.isomer.DType;
import io.isomer.spi.Attributes;
import io.isomer.spi.Engine;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Holds each tensor in a byte array. Isomer composes whatever is not a primitive. */
final class PlainEngine implements Engine<byte[]> {
  static final String NAME = "plain";

  @Override
  public BackendInfo info() {
    return BackendInfo.of(NAME, "1.0", List.of("cpu:0"));
  }

  @Override
  public byte[] upload(TensorType type, String device, Source source) {
    byte[] storage = new byte[(int) type.byteSize()];
    source.fill(0, ByteBuffer.wrap(storage));
    return storage;
  }

  @Override
  public void download(byte[] storage, TensorType type, long offset, long length, Sink sink) {
    sink.accept(offset, ByteBuffer.wrap(storage, (int) offset, (int) length));
  }

  @Override
  public boolean supports(Operation operation, String device) {
    DType dtype = operation.dtype();
    if (!operation.code().isPrimitive() || dtype == DType.STRING) {
      return false;
    }
    return switch (operation.code()) {
      case RESHAPE,
          VIEW,
          FILL,
          BROADCAST,
          TRANSPOSE,
          SLICE,
          CONCATENATE,
          TAKE,
          TAKE_ALONG_AXIS,
          WHERE ->
          true;
      case ERF -> false;
      case CAST -> !dtype.isComplex() && !operation.result().dtype().isComplex();
      case RANGE ->
          dtype
              == (operation.attributes() instanceof Attributes.IntegerRange
                  ? DType.INT64
                  : DType.FLOAT64);
      default -> dtype.isInteger() || dtype == DType.FLOAT32 || dtype == DType.FLOAT64;
    };
  }

  @Override
  public byte[] execute(Operation operation, List<byte[]> inputs, String device) {
    Elements[] in = new Elements[inputs.size()];
    Arrays.setAll(in, i -> new Elements(operation.input(i), inputs.get(i)));
    return switch (operation.code()) {
      case RESHAPE, VIEW -> inputs.get(0);
      case FILL, RANGE -> Computing.create(operation);
      case BROADCAST, TRANSPOSE, SLICE -> Moving.rearrange(operation, in[0]);
      case CONCATENATE -> Moving.concatenate(operation, in);
      case TAKE, TAKE_ALONG_AXIS -> Moving.take(operation, in[0], in[1]);
      case WHERE -> Moving.where(operation, in[0], in[1], in[2]);
      case SUM, PROD, MAX, MIN -> Computing.reduce(operation, in[0]);
      case ARGMAX, ARGMIN -> Computing.search(operation, in[0]);
      case CUMSUM -> Computing.cumsum(operation, in[0]);
      case ARGSORT -> Computing.argsort(operation, in[0]);
      case MATMUL -> Computing.matmul(operation, in[0], in[1]);
      default -> Computing.elementwise(operation, in);
    };
  }

  @Override
  public void release(byte[] storage) {
    // The garbage collector frees it.
  }
}
