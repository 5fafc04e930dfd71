package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** Applies a model to a partition, holding one batch at a time. */
record Scoring(
    BackendChoice backend,
    Broadcast<Shipment> shipment,
    Predictor predictor,
    Inputs inputs,
    TensorColumn output)
    implements MapPartitionsFunction<Row, Row> {
  @Override
  public Iterator<Row> call(Iterator<Row> rows) {
    Inputs.Packer packer = inputs.packer();
    return new Iterator<>() {
      private Iterator<Row> batch = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        return batch.hasNext() || rows.hasNext();
      }

      @Override
      public Row next() {
        if (!batch.hasNext() && rows.hasNext()) {
          batch = nextBatch(rows, packer);
        }
        return batch.next();
      }
    };
  }

  private Iterator<Row> nextBatch(Iterator<Row> source, Inputs.Packer packer) {
    List<Row> rows = new ArrayList<>();
    while (rows.size() < inputs.batchSize && source.hasNext()) {
      Row row = source.next();
      rows.add(row);
      packer.add(row);
    }
    // A short batch is filled up, so that one program serves them all.
    IntFunction<Object> results = score(packer.take(0, inputs.batchSize), rows.size());
    return IntStream.range(0, rows.size())
        .mapToObj(i -> extended(rows.get(i), results.apply(i)))
        .iterator();
  }

  private IntFunction<Object> score(Chunk chunk, int rows) {
    Backend k = backend.get();
    Scope scope = k.scope();
    try (scope;
        Shipment.Loaded model = shipment.value().load(k)) {
      return Outputs.valuesOf(
          output, predictor.predict(k, model, inputs.upload(k, chunk), rows), inputs.batchSize);
    }
  }

  private static Row extended(Row row, Object result) {
    Object[] values = new Object[row.length() + 1];
    Arrays.setAll(values, i -> i < row.length() ? row.get(i) : result);
    return RowFactory.create(values);
  }
}
