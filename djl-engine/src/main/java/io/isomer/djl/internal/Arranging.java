package io.isomer.djl.internal;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.types.Shape;
import io.isomer.PadMode;
import io.isomer.Tensor;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Copies in another arrangement. */
interface Arranging extends Computing {
  @Override
  default NDArray flip(int... axes) {
    return compute((k, x) -> k.flip(x, axes));
  }

  @Override
  default NDArray rotate90(int times, int[] axes) {
    return compute((k, x) -> k.rot90(x, times, axes));
  }

  @Override
  default NDArray roll(long[] shifts, int @Nullable [] axes) {
    return compute((k, x) -> k.roll(x, shifts, axes == null || axes.length == 0 ? null : axes));
  }

  @Override
  default NDArray pad(Shape padding, double value) {
    int rank = getShape().dimension();
    if (padding.dimension() % 2 != 0 || padding.dimension() > 2 * rank) {
      throw new IllegalArgumentException(
          "pad: " + padding + " is not a pair for each of the last axes of " + getShape());
    }
    long[][] widths = new long[rank][2];
    for (int i = 0; i < padding.dimension(); i++) {
      widths[rank - 1 - i / 2][i % 2] = padding.get(i);
    }
    // As on PyTorch, a negative width crops.
    long[] start = new long[rank];
    long[] kept = getShape().getShape().clone();
    for (int axis = 0; axis < rank; axis++) {
      start[axis] = Math.max(0, -widths[axis][0]);
      kept[axis] -= start[axis] + Math.max(0, -widths[axis][1]);
      if (kept[axis] < 0) {
        throw new IllegalArgumentException("pad: " + padding + " crops more than " + getShape());
      }
      widths[axis] = new long[] {Math.max(0, widths[axis][0]), Math.max(0, widths[axis][1])};
    }
    return compute((k, x) -> k.pad(k.slice(x, start, kept), widths, PadMode.CONSTANT, value));
  }

  @Override
  default NDArray tile(long repeats) {
    return isEmpty() ? copy() : tile(everyAxis(repeats));
  }

  @Override
  default NDArray tile(int axis, long repeats) {
    return tile(oneAxis(axis, repeats));
  }

  @Override
  default NDArray tile(long[] repeats) {
    return compute((k, x) -> k.tile(x, repeats));
  }

  @Override
  default NDArray tile(Shape desiredShape) {
    return tile(toReach(desiredShape));
  }

  @Override
  default NDArray repeat(long repeats) {
    return isEmpty() ? copy() : repeat(everyAxis(repeats));
  }

  @Override
  default NDArray repeat(int axis, long repeats) {
    return repeat(oneAxis(axis, repeats));
  }

  @Override
  default NDArray repeat(long[] repeats) {
    return compute(
        (k, x) -> {
          Tensor result = k.array(x, null, repeats.length);
          for (int axis = 0; axis < repeats.length; axis++) {
            result = k.repeat(result, repeats[axis], axis);
          }
          return result;
        });
  }

  @Override
  default NDArray repeat(Shape desiredShape) {
    return repeat(toReach(desiredShape));
  }

  private long[] everyAxis(long repeats) {
    return LongStream.generate(() -> repeats).limit(Math.max(1, getShape().dimension())).toArray();
  }

  private long[] oneAxis(int axis, long repeats) {
    int rank = Math.max(getShape().dimension(), isScalar() ? axis + 1 : 0);
    int along = Types.axis(axis, Math.max(1, rank));
    return IntStream.range(0, Math.max(1, rank)).mapToLong(i -> i == along ? repeats : 1).toArray();
  }

  /** The repeats that give the last axes these lengths. */
  private long[] toReach(Shape desired) {
    long[] repeats = everyAxis(1);
    int skipped = getShape().dimension() - desired.dimension();
    for (int i = 0; i < desired.dimension(); i++) {
      if (skipped < 0 || size(skipped + i) == 0 || desired.get(i) % size(skipped + i) != 0) {
        throw new IllegalArgumentException(desired + " is not a multiple of " + getShape());
      }
      repeats[skipped + i] = desired.get(i) / size(skipped + i);
    }
    return repeats;
  }
}
