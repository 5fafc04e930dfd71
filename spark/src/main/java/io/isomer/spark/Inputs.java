package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** The columns that a function reads, and where they are in a row. */
final class Inputs implements Serializable {
  private static final long serialVersionUID = 1;

  final int batchSize;

  private final TensorColumn[] columns;
  private final int[] places;

  Inputs(StructType schema, List<TensorColumn> columns, int batchSize) {
    if (columns.isEmpty()) {
      throw new IllegalArgumentException("a function needs at least one input column");
    }
    if (batchSize < 1) {
      throw new IllegalArgumentException(
          "the batch size is " + batchSize + ", but must be at least 1");
    }
    this.batchSize = batchSize;
    this.columns = columns.toArray(TensorColumn[]::new);
    places = columns.stream().mapToInt(column -> placeOf(column, schema)).toArray();
    for (int i = 0; i < places.length; i++) {
      ColumnPacker.check(columns.get(i), schema.fields()[places[i]].dataType(), batchSize);
    }
  }

  static int placeOf(TensorColumn column, StructType schema) {
    List<String> names = List.of(schema.fieldNames());
    int count = Collections.frequency(names, column.name());
    if (count != 1) {
      throw column.invalid(
          "the data has " + (count == 0 ? "no" : count) + " such columns, among " + names);
    }
    return names.indexOf(column.name());
  }

  Packer packer() {
    return new Packer();
  }

  List<Tensor> upload(Backend k, Chunk chunk) {
    return IntStream.range(0, columns.length)
        .mapToObj(i -> chunk.columns[i].toTensor(k).cast(columns[i].dtype()))
        .toList();
  }

  /** The names of the columns in which a chunk has NaN or an infinity. */
  List<String> notFinite(Backend k, Chunk chunk) {
    Scope scope = k.scope();
    try (scope) {
      List<Tensor> values = upload(k, chunk);
      return IntStream.range(0, columns.length)
          .filter(i -> !Progress.isFinite(values.get(i), null))
          .mapToObj(i -> "column \"" + columns[i].name() + '"')
          .toList();
    }
  }

  boolean hasHalves() {
    return Arrays.stream(columns).anyMatch(column -> column.dtype().isHalf());
  }

  /** Collects rows until they are taken as a chunk. */
  final class Packer {
    private final ColumnPacker[] packers =
        Arrays.stream(columns).map(ColumnPacker::new).toArray(ColumnPacker[]::new);
    private int rows;

    void add(Row row) {
      for (int i = 0; i < packers.length; i++) {
        packers[i].add(row.get(places[i]));
      }
      rows++;
    }

    int rows() {
      return rows;
    }

    Chunk take(long batch, int filledTo) {
      Chunk chunk =
          new Chunk(
              batch,
              rows,
              Arrays.stream(packers)
                  .map(packer -> packer.finish(filledTo))
                  .toArray(HostTensor[]::new));
      rows = 0;
      return chunk;
    }
  }
}
