package io.isomer.spark;

import io.isomer.keras.Model;
import io.isomer.onnx.internal.AnyModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A model whose weights have been broadcast, to apply to columns of datasets.
 *
 * <pre>{@code
 * try (SparkModel model = SparkModel.broadcast(spark, weights, (k, w, x) -> x.get(0).matmul(w.get("w")))) {
 *   model.transform(data, List.of(TensorColumn.of("x", FLOAT32, 64)), TensorColumn.of("y", FLOAT32, 10)).show();
 * }
 * }</pre>
 *
 * <p>The setting {@code spark.isomer.backend} names the backend; without it, each executor takes
 * the best that starts.
 */
public final class SparkModel implements AutoCloseable {
  static final int DEFAULT_BATCH_SIZE = 256;

  private final BackendChoice backend;
  private final Broadcast<Shipment> shipment;
  private final Predictor predictor;

  private SparkModel(SparkSession spark, Shipment shipment, Predictor predictor) {
    this.backend = new BackendChoice(spark);
    this.predictor = predictor;
    this.shipment = shipment.broadcast(spark);
  }

  /**
   * Sends the weights. Each executor uploads them and compiles the function once, at its first row.
   */
  public static SparkModel broadcast(
      SparkSession spark, HostTensors weights, RowFunction function) {
    return new SparkModel(
        spark,
        new Shipment(Objects.requireNonNull(weights, "the weights are null"), null),
        Predictor.of(Objects.requireNonNull(function, "the function is null")));
  }

  /** {@link #broadcast(SparkSession, Path, String)} for a model that has one output. */
  public static SparkModel broadcast(SparkSession spark, Path file) throws IOException {
    return ofFile(spark, file, null);
  }

  /**
   * Sends an ONNX or Keras file from the driver, to compute the output with this name. The columns
   * of {@link #transform} are its inputs, in order. A model that mixes rows, as a dynamically
   * quantized one does, or that takes only one, is run on one row at a time.
   */
  public static SparkModel broadcast(SparkSession spark, Path file, String output)
      throws IOException {
    return ofFile(spark, file, output);
  }

  private static SparkModel ofFile(SparkSession spark, Path file, @Nullable String output)
      throws IOException {
    try (AnyModel model = AnyModel.load(new BackendChoice(spark).get(), file)) {
      List<String> names = model.outputNames();
      if (output == null ? names.size() != 1 : !names.contains(output)) {
        throw new IllegalArgumentException("broadcast: name one of the model's outputs " + names);
      }
      return new SparkModel(
          spark,
          new Shipment(HostTensors.of(Map.of()), PackedModel.of(model, file)),
          Predictor.ofFile(output == null ? names.get(0) : output));
    }
  }

  /** Sends a Keras model that has one output. It need not stay open. */
  public static SparkModel broadcast(SparkSession spark, Model model) {
    if (model.outputs().size() > 1) {
      throw new IllegalArgumentException(
          "broadcast: name one of the model's outputs " + model.outputNames());
    }
    return broadcast(spark, model, model.outputNames().get(0));
  }

  /** Sends a Keras model, to compute the output with this name. */
  public static SparkModel broadcast(SparkSession spark, Model model, String output) {
    return broadcast(
        spark, KerasFunctions.download(model, false), KerasFunctions.output(model, output));
  }

  /** {@link #transform(Dataset, List, TensorColumn, int)} in batches of 256 rows. */
  public Dataset<Row> transform(Dataset<Row> data, List<TensorColumn> inputs, TensorColumn output) {
    return transform(data, inputs, output, DEFAULT_BATCH_SIZE);
  }

  /**
   * The data with the function's result, cast to the output's dtype, as a further column. Like any
   * dataset it is computed when it is used, which must be before the model is closed. A null or
   * ragged row then fails the job with the column's name.
   */
  public Dataset<Row> transform(
      Dataset<Row> data, List<TensorColumn> inputs, TensorColumn output, int batchSize) {
    if (!shipment.isValid()) {
      throw new IllegalStateException("transform: the model is closed");
    }
    if (Arrays.stream(data.columns()).anyMatch(output.name()::equalsIgnoreCase)) {
      throw output.invalid("the data has it already");
    }
    Scoring scoring =
        new Scoring(
            backend, shipment, predictor, new Inputs(data.schema(), inputs, batchSize), output);
    return data.mapPartitions(
        scoring, Encoders.row(data.schema().add(output.name(), Outputs.typeOf(output), false)));
  }

  /** Has the executors free the weights and the program. Closing twice is harmless. */
  @Override
  public void close() {
    if (shipment.isValid()) {
      shipment.destroy();
    }
  }
}
