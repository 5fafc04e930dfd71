package io.isomer.internal.autodiff;

import io.isomer.DType;
import io.isomer.internal.prims.Lookup;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.SavedValue;
import io.isomer.internal.runtime.Transfers;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.Attributes;
import io.isomer.spi.Operation;
import io.isomer.spi.TensorType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The sum of what has flowed back to one tensor so far. */
final class Cotangent {
  private final TensorType type;
  private final String device;

  /** Small floats add up in float32: in bfloat16 a sum of ones would stop at 256. */
  private final DType working;

  private @Nullable SavedValue sum;

  /**
   * Slices along one axis, by their starts. Padding each to the whole would make a split quadratic.
   */
  private final NavigableMap<Long, SavedValue> pieces = new TreeMap<>();

  private int pieceAxis;

  private final Lookups lookups = new Lookups();

  Cotangent(TensorType type, String device) {
    this.type = type;
    this.device = device;
    this.working = type.dtype().isFloat8() || type.dtype().isHalf() ? DType.FLOAT32 : type.dtype();
  }

  /** Adds a contribution, which may still be broadcast, in another dtype, or on another device. */
  void add(Value contribution) {
    OpContext context = contribution.context();
    Value fitted =
        (contribution.type().hasShapeOf(type) ? contribution : contribution.sumTo(type.dims()))
            .cast(type.dtype());
    SavedValue before = sum;
    sum =
        SavedValue.of(
            context.on(
                device,
                () -> {
                  Value here = Transfers.toDeviceOf(context, fitted);

                  return before == null
                      ? here
                      : before.in(context).cast(working).plus(here.cast(working));
                }));
    if (before != null) {
      before.release();
    }
  }

  /**
   * Takes the cotangent of a slice if it cuts one axis and overlaps no other, and returns whether
   * it did.
   */
  boolean addPiece(Operation slice, Value cotangent) {
    Attributes.Strided strided = slice.attributes(Attributes.Strided.class);
    int[] cut =
        IntStream.range(0, type.rank())
            .filter(axis -> cotangent.dim(axis) != type.dim(axis))
            .toArray();
    if (cut.length != 1
        || strided.steps().stream().anyMatch(step -> step != 1)
        || (!pieces.isEmpty() && cut[0] != pieceAxis)) {
      return false;
    }
    pieceAxis = cut[0];
    long start = strided.starts().get(pieceAxis);
    Map.Entry<Long, SavedValue> below = pieces.lowerEntry(start + cotangent.dim(pieceAxis));
    if (below != null && below.getKey() + below.getValue().type().dim(pieceAxis) > start) {
      SavedValue same = below.getValue();
      if (below.getKey() != start || !same.type().hasShapeOf(cotangent.type())) {
        return false;
      }
      pieces.put(
          start,
          SavedValue.of(same.in(cotangent.context()).cast(working).plus(cotangent.cast(working))));
      same.release();
    } else {
      pieces.put(start, SavedValue.of(cotangent));
    }
    return true;
  }

  void addLookup(Lookup lookup) {
    if (!lookups.admits(lookup)) {
      add(lookups.drain(lookup.ids().context(), type).scatter());
    }
    lookups.add(lookup);
  }

  /** The total, less its lookups if a test takes those. Empty if that leaves nothing. */
  Optional<Value> totalWithout(OpContext context, Predicate<Lookup> takes) {
    if (!lookups.isEmpty()) {
      Lookup all = lookups.drain(context, type);
      if (!takes.test(all)) {
        add(all.scatter());
      }
    }
    return sum == null && pieces.isEmpty() ? Optional.empty() : Optional.of(total(context));
  }

  Value total(OpContext context) {
    if (!lookups.isEmpty()) {
      add(lookups.drain(context, type).scatter());
    }
    if (!pieces.isEmpty()) {
      List<Value> bands = new ArrayList<>();
      long next = 0;
      for (Map.Entry<Long, SavedValue> piece : pieces.entrySet()) {
        addZeros(bands, context, piece.getKey() - next);
        bands.add(piece.getValue().in(context).cast(type.dtype()));
        next = piece.getKey() + piece.getValue().type().dim(pieceAxis);
      }
      addZeros(bands, context, type.dim(pieceAxis) - next);
      add(Value.concatenate(bands, pieceAxis));
      releasePieces();
    }
    return Objects.requireNonNull(sum).in(context).cast(type.dtype());
  }

  private void addZeros(List<Value> bands, OpContext context, long length) {
    if (length > 0) {
      bands.add(
          Constants.zeros(
              context,
              TensorType.of(type.dtype(), Shapes.splice(type.dims(), pieceAxis, 1, length))));
    }
  }

  private void releasePieces() {
    pieces.values().forEach(SavedValue::release);
    pieces.clear();
  }

  void release() {
    releasePieces();
    lookups.release();
    if (sum != null) {
      sum.release();
    }
  }
}
