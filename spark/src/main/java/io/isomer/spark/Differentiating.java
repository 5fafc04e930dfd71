package io.isomer.spark;

import io.isomer.Backend;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.broadcast.Broadcast;

/**
 * Adds a chunk's gradient to a partition's, if the chunk is of this step's batch.
 *
 * @param run holds the program, which takes the weights as inputs and so lasts for all steps
 */
record Differentiating(
    BackendChoice backend,
    Broadcast<Shipment> run,
    Broadcast<Shipment> step,
    RowFunction loss,
    Inputs inputs,
    long batch,
    long batchRows)
    implements Function2<MeanGradient, Chunk, MeanGradient> {
  @Override
  public MeanGradient call(MeanGradient sum, Chunk chunk) {
    return chunk.batch == batch ? sum.plus(gradientOf(chunk), backend) : sum;
  }

  private MeanGradient gradientOf(Chunk chunk) {
    Backend k = backend.get();
    Scope scope = k.scope();
    try (scope;
        Shipment.Loaded lasting = run.value().load(k);
        Shipment.Loaded current = step.value().load(k)) {
      List<String> names = List.copyOf(current.weights.keySet());
      List<String> trained =
          names.stream().filter(name -> Maps.get(current.weights, name).dtype().isFloat()).toList();
      List<Tensor> arguments = new ArrayList<>(current.weights.values());
      arguments.add(k.array(chunk.rows));
      arguments.add(k.array(batchRows));
      List<Tensor> columns = inputs.upload(k, chunk);
      arguments.addAll(columns);
      lasting.checkOnce(columns, () -> requireIndependentRows(k, current.weights, columns));
      List<Tensor> results =
          lasting.program(given -> lossAndGradients(k, names, trained, given)).apply(arguments);
      return new MeanGradient(
          chunk.rows,
          results.get(0).toDouble(),
          HostTensors.of(Maps.zip(trained, results.subList(1, results.size()))));
    }
  }

  /** The weights are variables here, so that the check relies on none of their present values. */
  private void requireIndependentRows(
      Backend k, Map<String, Tensor> weights, List<Tensor> columns) {
    Map<String, Variable> variables = Maps.mapValues(weights, (name, weight) -> k.variable(weight));
    try (Compiled losses =
        k.compile(
            given ->
                List.of(
                    losses(
                        k, Maps.mapValues(variables, (name, weight) -> weight.value()), given)))) {
      losses.requireIndependentRows(columns);
    } finally {
      variables.values().forEach(Variable::close);
    }
  }

  private Tensor losses(Backend k, Map<String, Tensor> weights, List<Tensor> columns) {
    long rows = columns.get(0).shape().get(0);
    Tensor losses = loss.apply(k, Collections.unmodifiableMap(weights), columns);
    if (losses.rank() == 0 || losses.size() != rows) {
      throw new IllegalArgumentException(
          "the loss must give one number for each of "
              + rows
              + " rows, not the shape "
              + losses.shape()
              + ": leave the mean to the trainer");
    }
    return losses.reshape(rows);
  }

  /**
   * The arguments are the weights, the numbers of rows in the chunk and the batch, and the columns.
   */
  private List<Tensor> lossAndGradients(
      Backend k, List<String> names, List<String> trained, List<Tensor> arguments) {
    Map<String, Tensor> weights = Maps.zip(names, arguments);
    Tensor rows = arguments.get(names.size());
    List<Tensor> columns = arguments.subList(names.size() + 2, arguments.size());
    long filled = columns.get(0).shape().get(0);
    List<Tensor> sources = trained.stream().map(name -> Maps.get(weights, name)).toList();
    try (Tape tape = k.tape()) {
      tape.watch(sources);
      Tensor counted = k.where(k.less(k.arange(filled), rows), losses(k, weights, columns), 0);
      Tensor wide = counted.dtype().itemSize() < 4 ? counted.cast(DType.FLOAT32) : counted;
      // By the whole batch's rows, so that a custom gradient gets the cotangent of one process.
      Tensor mean = k.sum(wide).div(arguments.get(names.size() + 1).cast(wide.dtype()));
      return Stream.concat(Stream.of(mean), tape.gradients(mean, sources).stream()).toList();
    }
  }
}
