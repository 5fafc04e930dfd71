package io.isomer.internal.prims;

import io.isomer.internal.runtime.Value;
import io.isomer.internal.types.Shapes;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;

/**
 * The gradient of a take, before it is scattered. Those of one table join, and are scattered at
 * once.
 *
 * @param table what was taken from
 * @param axis along which axis
 * @param ids the indices
 * @param rows the cotangent, with one row for each index
 */
public record Lookup(TensorType table, int axis, Value ids, Value rows) {
  public static Lookup of(VjpContext s) {
    TensorType table = s.operation.input(0);
    int axis = s.operation.axis();
    long outer = table.size(0, axis);
    long inner = table.size(axis + 1, table.rank());
    Value ids = IndexPrims.indices(s).flatten();
    Value rows = outer == 1 ? s.g() : s.g().reshape(outer, ids.size(), inner).transpose(1, 0, 2);
    return new Lookup(table, axis, ids, rows.reshape(ids.size(), outer * inner));
  }

  /**
   * A sum in the table's shape, with one of the rows added: an update, which may be done in place.
   */
  public Value addTo(Value sum, Value id, Value row) {
    long[] dims = Shapes.splice(table.dims(), axis, 1, 1);
    return Blocks.write(
        sum,
        Blocks.corner(id, axis, dims.length),
        sum.take(id.reshape(1), axis).plus(row.reshape(dims).cast(sum.dtype())));
  }

  /** The gradient, in the table's shape. */
  public Value scatter() {
    long outer = table.size(0, axis);
    Value sums = Segments.reduce(OpCode.SUM, rows, ids, table.dim(axis));
    return (outer == 1
            ? sums
            : sums.reshape(table.dim(axis), outer, rows.dim(1) / outer).transpose(1, 0, 2))
        .reshape(table.dims());
  }

  /** Whether it took some of the table, and at most half. */
  public boolean isSparse() {
    return rows.size() > 0 && rows.size() <= table.size() / 2;
  }
}
