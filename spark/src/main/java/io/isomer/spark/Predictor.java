package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.Compiled;
import io.isomer.Span;
import io.isomer.Tensor;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** How an executor gets the results of a batch. */
interface Predictor extends Serializable {
  /** A result for each row of the columns, of which only so many are not padding. */
  Tensor predict(Backend k, Shipment.Loaded model, List<Tensor> columns, int rows);

  /** It throws unless the function keeps its rows apart. */
  static Predictor of(RowFunction function) {
    return (k, model, columns, rows) -> {
      Compiled program =
          model.program(
              given ->
                  List.of(rowsFirst(k, function.apply(k, model.weights, given), given.get(0))));
      model.checkOnce(columns, () -> program.requireIndependentRows(columns));
      return program.apply(columns).get(0);
    };
  }

  /**
   * One output of the model that was shipped. Unless it is seen to keep its rows apart, it gets one
   * at a time.
   */
  static Predictor ofFile(String output) {
    return (k, model, columns, rows) -> {
      UnaryOperator<List<Tensor>> function =
          given ->
              List.of(rowsFirst(k, Maps.get(model.file().predict(given), output), given.get(0)));
      Compiled program = model.program(function);
      if (model.decideOnce(columns, () -> keepsRowsApart(program, columns))) {
        return program.apply(columns).get(0);
      }
      List<Tensor> results = new ArrayList<>();
      for (int i = 0; i < columns.get(0).shape().get(0); i++) {
        Span row = Span.of(i, i + 1);
        results.add(
            i < rows
                ? function.apply(columns.stream().map(column -> column.get(row)).toList()).get(0)
                : results.get(0));
      }
      return k.concatenate(results);
    };
  }

  /** If the trace fails for another reason, so will the first row, with that message. */
  private static boolean keepsRowsApart(Compiled program, List<Tensor> columns) {
    try {
      program.requireIndependentRows(columns);
      return true;
    } catch (IllegalArgumentException | IllegalStateException mixesRowsOrReadsValues) {
      return false;
    }
  }

  /** A model may add or drop axes of length 1, in front of the rows too. */
  private static Tensor rowsFirst(Backend k, Tensor result, Tensor column) {
    if (column.shape().get(0) == 1) {
      return result.rank() > 0 && result.shape().get(0) == 1 ? result : k.expandDims(result, 0);
    }
    return result.reshape(
        Arrays.stream(result.shape().asArray()).dropWhile(length -> length == 1).toArray());
  }
}
