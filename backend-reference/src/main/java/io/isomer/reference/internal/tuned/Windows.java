package io.isomer.reference.internal.tuned;

import io.isomer.DType;
import io.isomer.reference.internal.plain.Conversions;
import io.isomer.reference.internal.storage.Kernel;
import io.isomer.reference.internal.storage.Store;
import io.isomer.reference.internal.storage.Walk;
import io.isomer.spi.Attributes;
import io.isomer.spi.OpCode;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Convolution, max pooling and their gradients on float32. The windows of the padded input are a
 * {@link Layout}, and are never copied out.
 */
final class Windows {
  /** Past this, pooling one axis at a time, as backend-api does, is faster. */
  private static final int MAX_POOLED = 36;

  /** The positions whose terms make one partial gradient of a kernel. */
  private static final int PLACES_AT_ONCE = 2048;

  private final Attributes.Window window;
  private final TensorType input;
  private final TensorType output;
  private final long[] padded;

  private Windows(Operation operation) {
    this.window = operation.attributes(Attributes.Window.class);
    this.input =
        operation.code() == OpCode.CONV_INPUT_GRADIENT ? operation.result() : operation.input(0);
    this.output =
        switch (operation.code()) {
          case CONV, MAX_POOL -> operation.result();
          case CONV_INPUT_GRADIENT -> operation.input(0);
          default -> operation.input(1);
        };
    this.padded = input.dims();
    for (int axis = 0; axis < input.rank() - 2; axis++) {
      // As doubles, since a window may be of any size.
      double reach =
          (double) (output.dim(axis + 1) - 1) * (double) window.strides().get(axis)
              + (double) (window.sizes().get(axis) - 1) * (double) window.dilations().get(axis)
              + 1;
      padded[axis + 1] =
          (long)
              Math.max(reach, (double) input.dim(axis + 1) + (double) window.padBefore().get(axis));
    }
  }

  static boolean takes(Operation operation) {

    Windows windows = new Windows(operation);
    double size = LongStream.of(windows.padded).asDoubleStream().reduce(1, (a, b) -> a * b);
    double taps =
        windows.window.sizes().stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b);
    return size <= Math.min(4.0 * (double) windows.input.size() + 4096, Integer.MAX_VALUE / 8.0)
        && switch (operation.code()) {
          case MAX_POOL -> taps <= MAX_POOLED;
          // Padding could tie with -inf, and take its gradient.
          case MAX_POOL_GRADIENT -> taps <= MAX_POOLED && !windows.isPadded();
          default -> true;
        };
  }

  static Kernel of(Operation operation) {
    Windows windows = new Windows(operation);
    return switch (operation.code()) {
      case CONV -> windows.conv(operation.input(1));
      case CONV_INPUT_GRADIENT -> windows.inputGradient(operation.input(1));
      case CONV_KERNEL_GRADIENT -> windows.kernelGradient(operation.result());
      default -> windows.pool(operation.code() == OpCode.MAX_POOL_GRADIENT);
    };
  }

  private Kernel conv(TensorType kernel) {
    Product product =
        FloatLoops.BEST.product(
            patches(kernel, 1), weights(kernel, 1, 0), features(kernel, 1), false);
    return (inputs, allocator) -> {
      Store result = allocator.take(output);
      product.run(pad(inputs.get(0), 0), inputs.get(1), result);
      return result;
    };
  }

  private Kernel inputGradient(TensorType kernel) {
    int parts = parts(Scratch.LENGTH);
    Product product =
        FloatLoops.BEST.product(
            features(kernel, parts),
            weights(kernel, parts, 0).transposed(),
            patches(kernel, parts),
            true);
    TensorType whole = TensorType.of(DType.FLOAT32, padded);
    return (inputs, allocator) -> {
      Store sums = allocator.zeros(whole);
      product.run(inputs.get(0), inputs.get(1), sums);
      return isPadded() ? inside().copyOf(sums, allocator) : sums;
    };
  }

  private Kernel kernelGradient(TensorType kernel) {
    // The partial results must stay smaller than the inputs.
    int parts = parts(Math.max(PLACES_AT_ONCE, kernel.size() / kernel.dim(-1)));
    Product product =
        FloatLoops.BEST.product(
            patches(kernel, parts).transposed(),
            features(kernel, parts),
            weights(kernel, parts, kernel.size()),
            false);
    TensorType partials = TensorType.of(DType.FLOAT32, parts, kernel.size());
    return (inputs, allocator) -> {
      Store sums = allocator.take(partials);
      product.run(pad(inputs.get(0), 0), inputs.get(1), sums);
      return parts == 1 ? sums : FloatSums.sum(sums, 1, parts, (int) kernel.size(), allocator);
    };
  }

  /** Cuts the batch into equal parts of about this many positions. */
  private int parts(long positions) {
    long images =
        Math.max(1, Math.min(output.dim(0), positions / output.size(1, output.rank() - 1)));
    while (output.dim(0) % images != 0) {
      images--;
    }
    return (int) (output.dim(0) / images);
  }

  /**
   * For each part and group, a matrix with a row for each position, and a column for each tap and
   * channel.
   */
  private Layout patches(TensorType kernel, int parts) {
    long channels = kernel.dim(-2);
    long part = TensorType.of(DType.FLOAT32, padded).size() / parts;
    return new Layout(
        Offsets.of(new long[] {parts, groups(kernel)}, new long[] {part, channels}),
        positions(parts, 1),
        taps(channels));
  }

  private Layout weights(TensorType kernel, int parts, long partStride) {
    long filters = kernel.dim(-1) / groups(kernel);
    return new Layout(
        Offsets.of(new long[] {parts, groups(kernel)}, new long[] {partStride, filters}),
        Offsets.of(kernel.size() / kernel.dim(-1), kernel.dim(-1)),
        Offsets.of(filters, 1));
  }

  private Layout features(TensorType kernel, int parts) {
    long filters = kernel.dim(-1) / groups(kernel);
    long part = output.size() / parts;
    return new Layout(
        Offsets.of(new long[] {parts, groups(kernel)}, new long[] {part, filters}),
        Offsets.of(part / output.dim(-1), output.dim(-1)),
        Offsets.of(filters, 1));
  }

  private long groups(TensorType kernel) {
    return input.dim(-1) / kernel.dim(-2);
  }

  /** The corners of the windows in one part of the batch, each in this many channels. */
  private Offsets positions(int parts, long channels) {
    long[] dims = output.dims();
    long[] strides = Walk.strides(padded);
    dims[0] /= parts;
    dims[dims.length - 1] = channels;
    for (int axis = 1; axis < dims.length - 1; axis++) {
      strides[axis] *= window.strides().get(axis - 1);
    }
    return Offsets.of(dims, strides);
  }

  private Offsets taps(long channels) {
    long[] strides = Arrays.copyOfRange(Walk.strides(padded), 1, padded.length);
    long[] dims =
        LongStream.concat(
                window.sizes().stream().mapToLong(Long::longValue), LongStream.of(channels))
            .toArray();
    for (int axis = 0; axis < dims.length - 1; axis++) {
      strides[axis] *= window.dilations().get(axis);
    }
    return Offsets.of(dims, strides);
  }

  private Kernel pool(boolean gradient) {
    long image = TensorType.of(DType.FLOAT32, padded).size() / input.dim(0);
    MaxPooling pooling =
        new MaxPooling(
            new Layout(
                Offsets.of(input.dim(0), image),
                taps(1),
                positions((int) input.dim(0), input.dim(-1))));
    return (inputs, allocator) ->
        gradient
            ? pooling.gradient(inputs.get(0), inputs.get(1), allocator.zeros(input))
            : pooling.maxima(pad(inputs.get(0), Float.NEGATIVE_INFINITY), allocator.take(output));
  }

  private boolean isPadded() {
    return !Arrays.equals(padded, input.dims());
  }

  /** The input's own positions in the padded one. */
  private Walk inside() {
    long[] strides = Walk.strides(padded);
    long first =
        IntStream.range(0, input.rank() - 2)
            .mapToLong(axis -> window.padBefore().get(axis) * strides[axis + 1])
            .sum();
    return new Walk(DType.FLOAT32, first, input.dims(), strides);
  }

  private Store pad(Store x, float filler) {
    if (!isPadded()) {
      return x;
    }
    Store whole =
        Conversions.fill(TensorType.of(DType.FLOAT32, padded), Float.floatToRawIntBits(filler));
    inside().overwrite(whole, x);
    return whole;
  }
}
