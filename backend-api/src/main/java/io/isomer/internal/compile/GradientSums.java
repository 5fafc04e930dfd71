package io.isomer.internal.compile;

import io.isomer.DType;
import io.isomer.internal.prims.Lookup;
import io.isomer.internal.runtime.Constants;
import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The gradients of the values that all iterations of a loop read, added up as the backward loop
 * goes. One of these serves one trace of its body.
 */
final class GradientSums {
  /** Adding one row of a lookup takes about as long as adding a table of this many elements. */
  private static final long ROW_COST = 1 << 15;

  private final BitSet indices;
  private final Map<Integer, Lookup> lookups = new LinkedHashMap<>();

  /** The indices are those of the values among the body's arguments. */
  GradientSums(BitSet indices) {
    this.indices = indices;
  }

  static List<Value> zeros(List<Value> arguments, BitSet indices) {
    return Lists.map(
        FlowGradients.picked(arguments, indices), like -> widened(Constants.zerosLike(like)));
  }

  /** Small floats add up in float32, as on a tape. */
  static Value widened(Value x) {
    return x.dtype().isHalf() || x.dtype().isFloat8()
        ? x.context().on(x.device(), () -> x.cast(DType.FLOAT32))
        : x;
  }

  /**
   * Takes the gradient of a lookup if its rows are quicker to add one by one than as a whole table.
   */
  boolean takes(int index, Lookup lookup) {
    boolean taken =
        indices.get(index)
            && lookup.isSparse()
            && lookup.table().size() / lookup.ids().size() >= ROW_COST;
    if (taken) {
      lookups.put(index, lookup);
    }
    return taken;
  }

  /** Each sum, plus its gradient if there is one, and any lookup that was taken. */
  List<Value> added(List<Value> sums, List<@Nullable Value> gradients) {
    List<Value> added = new ArrayList<>();
    for (int index : indices.stream().toArray()) {
      Value sum = sums.get(added.size());
      Value gradient = gradients.get(index);
      added.add(
          sum.context()
              .on(
                  sum.device(),
                  () ->
                      withRows(
                          gradient == null ? sum : sum.plus(widened(gradient)),
                          lookups.get(index))));
    }
    return added;
  }

  private static Value withRows(Value sum, @Nullable Lookup lookup) {
    return lookup == null
        ? sum
        : Flow.scan(
                sum.context(),
                List.of(sum),
                List.of(lookup.ids(), lookup.rows()),
                (int) lookup.ids().size(),
                false,
                each -> List.of(lookup.addTo(each.get(0), each.get(1), each.get(2))))
            .get(0);
  }
}
