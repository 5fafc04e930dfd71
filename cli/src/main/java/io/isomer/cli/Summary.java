package io.isomer.cli;

import io.isomer.DType;
import io.isomer.conformance.internal.data.HostTensor;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The range, mean and first values of a tensor, gathered a chunk at a time. Complex values count by
 * their modulus.
 */
final class Summary {
  private static final int FIRST_VALUES = 4;

  private final TensorType type;
  private final List<String> firstValues = new ArrayList<>();
  private long finite;
  private long nans;
  private long infinities;

  /** The sum of the finite values, each over the tensor's size so that it cannot overflow. */
  private double scaledSum;

  private @Nullable Element min;
  private @Nullable Element max;

  private record Element(double value, HostTensor chunk, int offset) {
    String describe() {
      return chunk.dtype().isComplex() ? rounded(value) : chunk.describe(offset);
    }

    /** Doubles decide, except between 64-bit integers that round to the same one. */
    int compareWith(double other, HostTensor otherChunk, int otherOffset) {
      boolean mayBeRounded =
          value == other && Math.abs(value) >= 0x1p53 && chunk.dtype().isInteger();
      return mayBeRounded
          ? chunk.integer(offset).compareTo(otherChunk.integer(otherOffset))
          : Double.compare(value, other);
    }
  }

  Summary(TensorType type) {
    this.type = type;
  }

  void add(HostTensor chunk) {
    for (int i = 0; i < chunk.size() && firstValues.size() < FIRST_VALUES; i++) {
      firstValues.add(chunk.describe(i));
    }
    if (type.dtype() == DType.STRING) {
      return;
    }
    double share = 1.0 / (double) type.size();
    double sum = 0;
    for (int i = 0; i < chunk.size(); i++) {
      double value = type.dtype().isComplex() ? chunk.modulus(i) : FileTensor.real(chunk, i);
      if (Double.isNaN(value)) {
        nans++;
      } else if (Double.isInfinite(value)) {
        infinities++;
      } else {
        finite++;
        sum += value * share;
        if (min == null || min.compareWith(value, chunk, i) > 0) {
          min = new Element(value, chunk, i);
        }
        if (max == null || max.compareWith(value, chunk, i) < 0) {
          max = new Element(value, chunk, i);
        }
      }
    }
    scaledSum += sum;
  }

  /** Min, max, mean, the count that are not finite, and the first values. */
  List<String> cells() {
    StringJoiner notFinite = new StringJoiner(", ").setEmptyValue("-");
    if (nans > 0) {
      notFinite.add(nans + " NaN");
    }
    if (infinities > 0) {
      notFinite.add(infinities + " inf");
    }
    return List.of(
        min == null ? "-" : min.describe(),
        max == null ? "-" : max.describe(),
        finite == 0 ? "-" : rounded(scaledSum * ((double) type.size() / (double) finite)),
        notFinite.toString(),
        String.join(", ", firstValues) + (type.size() > FIRST_VALUES ? ", ..." : ""));
  }

  private static String rounded(double value) {
    return String.format(Locale.ROOT, "%.6g", value);
  }
}
