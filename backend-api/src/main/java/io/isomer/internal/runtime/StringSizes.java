package io.isomer.internal.runtime;

import io.isomer.DType;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.Arrays;
import java.util.LongSummaryStatistics;

/**
 * Computes the bytes of a string result before it is made, since picking one long string many times
 * can take any amount of memory. The figure is never too low, and at most about twice too high.
 *
 * @param bytes the size of the result
 * @param longest the size of its largest element
 */
record StringSizes(long bytes, long longest) {
  private static final long SLOT = TensorType.of(DType.STRING).byteSize();
  private static final long NOT_WORTH_MEASURING = 1 << 12;
  private static final long PAST_EVERY_LIMIT = Long.MAX_VALUE / 4;

  static StringSizes of(String[] values) {
    LongSummaryStatistics sizes =
        Arrays.stream(values).mapToLong(StringSizes::of).summaryStatistics();
    return new StringSizes(sizes.getSum(), Math.max(SLOT, sizes.getMax()));
  }

  /** Its slot and its UTF-8; each half of a surrogate pair stands for two bytes. */
  private static long of(String text) {
    long bytes = SLOT;
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      bytes += unit < 0x80 ? 1 : unit < 0x800 || Character.isSurrogate(unit) ? 2 : 3;
    }
    return bytes;
  }

  static StringSizes of(Operation op, Value[] inputs) {
    long longest = SLOT;
    double leastAverage = Double.POSITIVE_INFINITY;
    for (Value input : inputs) {
      if (input.dtype() == DType.STRING) {
        Storage storage = input.storage().owner();
        longest = Math.max(longest, storage.longestString);
        leastAverage = Math.min(leastAverage, (double) storage.bytes / (double) input.size());
      }
    }
    long most =
        (long) Math.min((double) longest * (double) op.result().size(), (double) PAST_EVERY_LIMIT);
    if (most <= NOT_WORTH_MEASURING || longest <= 2 * leastAverage) {
      return new StringSizes(most, longest);
    }
    try {
      return measured(op, inputs);
    } catch (UnsupportedOperationException engineMovesOnlyStrings) {
      return new StringSizes(most, longest);
    }
  }

  /** Runs the same op on the sizes of the strings. */
  private static StringSizes measured(Operation op, Value[] inputs) {
    OpContext context = inputs[0].context();
    LongSummaryStatistics sizes = new LongSummaryStatistics();
    context.nested(
        () -> {
          Value[] numbers =
              Arrays.stream(inputs)
                  .map(input -> input.dtype() == DType.STRING ? sizesOf(input) : input)
                  .toArray(Value[]::new);
          Value moved =
              context.run(op.code(), op.result().withDtype(DType.INT64), op.attributes(), numbers);
          moved.download(
              0,
              moved.type().byteSize(),
              (offset, window) -> {
                while (window.hasRemaining()) {
                  sizes.accept(window.getLong());
                }
              });
          return inputs[0];
        });
    return new StringSizes(sizes.getSum(), sizes.getMax());
  }

  private static Value sizesOf(Value strings) {
    Storage storage = strings.storage().owner();
    long[] known = storage.stringSizes;
    long[] sizes =
        known != null
            ? known
            : Arrays.stream(strings.downloadStrings()).mapToLong(StringSizes::of).toArray();
    storage.stringSizes = sizes;
    return strings
        .context()
        .upload(
            strings.type().withDtype(DType.INT64),
            (offset, window) ->
                window
                    .asLongBuffer()
                    .put(sizes, (int) (offset / Long.BYTES), window.remaining() / Long.BYTES));
  }
}
