package io.isomer.spark;

import io.isomer.DType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Sorts a partition's rows by batch into chunks, which are cached and read at each step. */
record Chunking(Inputs inputs, TensorColumn batchColumn, int batchPlace)
    implements FlatMapFunction<Iterator<Row>, Chunk> {
  static Chunking of(Dataset<Row> data, Inputs inputs, String batchColumn) {
    StructType schema = data.schema();
    TensorColumn column = TensorColumn.of(batchColumn, DType.INT64);
    int place = Inputs.placeOf(column, schema);
    DataType type = schema.fields()[place].dataType();
    if (!List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType)
        .contains(type)) {
      throw column.invalid(
          "it is " + type.simpleString() + ", but batches are numbered by integers");
    }
    Lineage.nondeterminism(data, place)
        .ifPresent(
            cause -> {
              throw column.invalid(
                  "it is computed from "
                      + cause
                      + ", which is not deterministic, so a row may change its batch when a task is"
                      + " retried. Hash an id, as in pmod(hash(id), 50), or write the data out and"
                      + " read it back");
            });
    return new Chunking(inputs, column, place);
  }

  @Override
  public Iterator<Chunk> call(Iterator<Row> rows) {
    List<Chunk> chunks = new ArrayList<>();
    Map<Long, Inputs.Packer> open = new HashMap<>();
    while (rows.hasNext()) {
      Row row = rows.next();
      if (row.isNullAt(batchPlace)) {
        throw batchColumn.invalid("a row is null");
      }
      long batch = ((Number) row.get(batchPlace)).longValue();
      Inputs.Packer packer = open.computeIfAbsent(batch, unused -> inputs.packer());
      packer.add(row);
      if (packer.rows() == inputs.batchSize) {
        chunks.add(packer.take(batch, inputs.batchSize));
        open.remove(batch);
      }
    }
    // Filled to a power of two, so that few programs serve every number of rows.
    open.forEach(
        (batch, packer) ->
            chunks.add(
                packer.take(
                    batch,
                    Math.min(inputs.batchSize, Integer.highestOneBit(2 * packer.rows() - 1)))));
    return chunks.iterator();
  }
}
