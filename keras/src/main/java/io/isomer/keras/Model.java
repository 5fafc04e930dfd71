package io.isomer.keras;

import io.isomer.Backend;
import io.isomer.Compiled;
import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.Tensor;
import io.isomer.keras.internal.Json;
import io.isomer.keras.internal.Kind;
import io.isomer.keras.internal.Names;
import io.isomer.keras.internal.Signature;
import io.isomer.keras.internal.Table;
import io.isomer.keras.internal.Trees;
import io.isomer.keras.internal.layers.Catalog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A graph of layers that predicts, trains, and is saved as a Keras file. It is a layer too.
 *
 * <pre>{@code
 * try (Model model = Model.load(k, Path.of("trained.keras"))) {
 *   List<Tensor> y = model.predict(List.of(x));
 *   double loss = model.trainOnBatch(List.of(x), List.of(labels));
 *   model.save(Path.of("tuned.keras"));
 * }
 * }</pre>
 *
 * <p>Inputs and outputs are in Keras's order, in which a dictionary is sorted by key. A model
 * belongs to no scope, and its results join the caller's. Threads may predict at once, but only one
 * may train or change it.
 */
public final class Model extends Layer implements AutoCloseable {
  private static final int BATCH_SIZE = 32;

  final Graph graph;
  final Backend backend;
  private Map<String, Layer> keyed = Map.of();
  private List<Weight> retained = List.of();
  private @Nullable Compiled predictor;
  private @Nullable Trainer trainer;
  private boolean closed;

  Model(Graph graph, boolean sequential, Config options) {
    super(entry(graph, sequential), options, graph.nodes.stream().map(node -> node.layer).toList());
    this.graph = graph;
    this.backend = graph.inputs.get(0).backend;
    order(graph.layers);
  }

  private static Table.Entry<Kind> entry(Graph graph, boolean sequential) {
    Signature signature =
        new Signature("name=null trainable=true " + Catalog.KERAS_2 + "=false", Map.of());
    return new Table.Entry<>(
        sequential ? "Sequential" : "Functional",
        sequential ? "keras" : "keras.src.models.functional",
        () -> signature,
        Kind.dropsMask(graph::run).taking("inputs", "mask").uncast());
  }

  /**
   * Loads a Keras 3 {@code .keras} file, zipped or not, or a whole model in Keras 2's {@code .h5}.
   * No code from the file runs.
   *
   * @throws ModelFileException if it is damaged or no model, or has layers, options or weights that
   *     are unknown or do not fit. The message lists them all.
   */
  public static Model load(Backend k, Path file) throws IOException {
    return ModelReader.load(k, file);
  }

  /** Whether a file starts as one that Keras saves. It may yet be damaged, or only weights. */
  public static boolean isKerasFile(Path file) throws IOException {
    return Archive.isOne(file);
  }

  /** The model from one input to one output, with random weights for the layers that have none. */
  public static Model of(KerasTensor input, KerasTensor output) {
    return of(List.of(input), List.of(output));
  }

  /**
   * The model from some inputs to some outputs. It shares its layers with any other that has them.
   */
  public static Model of(List<KerasTensor> inputs, List<KerasTensor> outputs) {
    return new Model(new Graph(Trees.single(inputs), Trees.single(outputs)), false, Config.of(""))
        .opened();
  }

  /** The model that applies layers in turn. */
  public static Model sequential(KerasTensor input, Layer... layers) {
    KerasTensor x = input;
    for (Layer layer : layers) {
      x = layer.apply(x);
    }
    // Keras's Sequential cannot hold a layer twice.
    return new Model(
            new Graph(input, x), Set.copyOf(List.of(layers)).size() == layers.length, Config.of(""))
        .opened();
  }

  /** Holds on to the weights, and gives those without a value one. */
  Model opened() {
    retained = variables();
    retained.forEach(Weight::retain);
    try {
      initialize(ThreadLocalRandom.current().nextLong(), weight -> !weight.hasValue());
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  void order(List<Layer> layers) {
    Names keys = new Names();
    keyed = new LinkedHashMap<>();
    layers.stream()
        .filter(layer -> !layer.isOperation())
        .forEach(layer -> keyed.put("layers/" + keys.next(layer), layer));
  }

  @Override
  Map<String, Layer> inside() {
    return keyed;
  }

  @Override
  List<@Nullable Object> arguments(
      List<KerasTensor> inputs, Map<String, @Nullable Object> keywords) {
    if (graph.inputTree instanceof Map<?, ?> map && map.size() == inputs.size()) {
      Map<String, KerasTensor> byName = new LinkedHashMap<>();
      inputNames().forEach(name -> byName.put(name, inputs.get(byName.size())));
      return List.of(byName);
    }
    return super.arguments(inputs, keywords);
  }

  @Override
  public Model named(String newName) {
    super.named(newName);
    return this;
  }

  @Override
  public Layer with(String option, @Nullable Object value) {
    throw new IllegalArgumentException(
        "a model has no option \"" + option + "\"; set it on its layers");
  }

  /** The backend that has its weights. */
  public Backend backend() {
    return backend;
  }

  /** Its inputs. */
  public List<KerasTensor> inputs() {
    return graph.inputs;
  }

  /** Its outputs. */
  public List<KerasTensor> outputs() {
    return graph.outputs;
  }

  /** The names of its inputs. */
  public List<String> inputNames() {
    return Graph.names(graph.inputTree);
  }

  /** The names of its outputs. */
  public List<String> outputNames() {
    return Graph.names(graph.outputTree);
  }

  /** Its layers in Keras's order, without its inputs and the calls of {@code keras.ops}. */
  public List<Layer> layers() {
    return keyed.values().stream().filter(layer -> !layer.is("InputLayer")).toList();
  }

  /** The layer with a name. */
  public Layer layer(String name) {
    return graph.layers.stream()
        .filter(layer -> layer.name().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException(this + " has no layer named \"" + name + '"'));
  }

  /** Its weights by their paths in Keras, such as "attention/query/kernel". */
  public Map<String, Weight> weightsByPath() {
    Map<String, Weight> byPath = new LinkedHashMap<>();
    paths()
        .forEach(
            (layer, place) ->
                layer
                    .ownWeights()
                    .forEach(weight -> byPath.put(place.names() + weight.name(), weight)));
    return byPath;
  }

  /** The values of {@link #weightsByPath}. */
  public Map<String, Tensor> getWeights() {
    Map<String, Tensor> values = new LinkedHashMap<>();
    weightsByPath().forEach((path, weight) -> values.put(path, weight.value()));
    return values;
  }

  /** Sets all weights by their paths, or none if one is missing, unknown or has another shape. */
  public void setWeights(Map<String, Tensor> values) {
    WeightFiles.set(this, values);
  }

  /** Draws all weights anew. A seed gives the same ones on every backend. */
  public Model initialize(long seed) {
    initialize(seed, weight -> true);
    return this;
  }

  private void initialize(long seed, Predicate<Weight> chosen) {
    List<Weight> all = variables();
    Scope scope = backend.scope();
    try (scope) {
      for (int i = 0; i < all.size(); i++) {
        if (chosen.test(all.get(i))) {
          all.get(i).initialize(backend.random().foldIn(backend.random().key(seed), i));
        }
      }
    }
  }

  /** Sets the states of its stateful recurrent layers to zero. */
  public void resetStates() {
    initialize(0, Weight::isMemory);
  }

  /** Prints a table of its layers to standard output. */
  public void summary() {
    System.out.print(summaryText());
  }

  /** The table that {@link #summary} prints. */
  public String summaryText() {
    return Summary.of(this);
  }

  /**
   * Runs it in inference, op by op, so that it can be part of a function that you compile or
   * differentiate.
   */
  public List<Tensor> call(List<Tensor> inputs) {
    return run(new Pass(backend, null, null), inputs);
  }

  /**
   * The outputs of a training step.
   *
   * @param outputs the model's
   * @param penalty what the regularizers and the layers add to the loss
   */
  public record Forward(List<Tensor> outputs, Tensor penalty) {}

  /**
   * Runs it in training, for a loop of your own: dropout draws from the key, and batch statistics
   * are updated.
   */
  public Forward callInTraining(List<Tensor> inputs, Tensor key) {
    Pass pass = new Pass(backend, key, null);
    return new Forward(run(pass, inputs), pass.penalties(trainableWeights()));
  }

  /**
   * Each layer's output in inference, in the order in which they run. A layer of a nested model is
   * "outer/inner", a second call "name@1", and a second output "name:1".
   */
  public Map<String, Tensor> layerOutputs(List<Tensor> inputs) {
    Pass pass = new Pass(backend, null, null);
    Map<String, Tensor> recorded = new LinkedHashMap<>();
    pass.recorded = recorded;
    run(pass, inputs);
    return recorded;
  }

  List<Tensor> run(Pass pass, List<Tensor> inputs) {
    requireOpen();
    return run(pass, List.of(inputs), Map.of());
  }

  /** {@link #call}, compiled: what {@code SavedModelWriter} takes. The model closes it. */
  public synchronized Compiled compiled() {
    requireOpen();
    if (predictor == null) {
      predictor = backend.compile(this::call);
    }
    return predictor;
  }

  /** Predicts, compiled, in batches of 32 rows. */
  public List<Tensor> predict(List<Tensor> inputs) {
    return predict(inputs, BATCH_SIZE);
  }

  /** Predicts, compiled, in batches of this many rows. */
  public List<Tensor> predict(List<Tensor> inputs, int batchSize) {
    Batch all = new Batch(inputs, List.of());
    return all.rows() <= batchSize
        ? compiled().apply(inputs)
        : predictBatches(all.split(batchSize));
  }

  /** Predicts for the inputs of each batch, and joins the results. */
  public List<Tensor> predictBatches(Iterable<Batch> batches) {
    try (Scope scope = backend.scope()) {
      List<List<Tensor>> results = new ArrayList<>();
      Batch.forEach(
          backend,
          batches,
          () -> false,
          (batch, own) ->
              results.add(compiled().apply(batch.inputs()).stream().map(own::keep).toList()));
      return IntStream.range(0, outputs().size())
          .mapToObj(
              i ->
                  scope.keep(
                      backend.concatenate(results.stream().map(result -> result.get(i)).toList())))
          .toList();
    }
  }

  /** Chooses how it trains, by Keras's names, as in {@code compile("adam", "mse", "mae")}. */
  public Model compile(String optimizer, String loss, String... metrics) {
    return compile(
        Optimizer.of(optimizer),
        Loss.of(loss),
        Arrays.stream(metrics).map(Metric::of).toArray(Metric[]::new));
  }

  /** Chooses how it trains, alike for each output. The model closes the optimizer. */
  public Model compile(Optimizer optimizer, Loss loss, Metric... metrics) {
    int count = outputs().size();
    return compile(
        optimizer, Collections.nCopies(count, loss), Collections.nCopies(count, List.of(metrics)));
  }

  /** Chooses how it trains, with a loss, or null, and a list of metrics for each output. */
  public Model compile(
      Optimizer optimizer, List<? extends @Nullable Loss> losses, List<List<Metric>> metrics) {
    boolean half =
        paths().keySet().stream().anyMatch(layer -> layer.policy().compute() == DType.FLOAT16);
    Objective objective = new Objective(outputNames(), losses, metrics);
    setTrainer(half ? optimizer.withLossScale() : optimizer, objective);
    return this;
  }

  void setTrainer(Optimizer optimizer, Objective objective) {
    requireOpen();
    if (trainer != null) {
      trainer.close(trainer.optimizer != optimizer);
    }
    trainer = new Trainer(this, optimizer, objective);
  }

  /** Whether it has an optimizer, from {@link #compile} or from its file. */
  public boolean isCompiled() {
    return trainer != null;
  }

  Trainer trainer() {
    requireOpen();
    if (trainer == null) {
      throw new IllegalStateException(this + " has no optimizer and loss: call compile first");
    }
    return trainer;
  }

  /** Its optimizer. To keep its state under another loss, pass it to {@link #compile}. */
  public Optimizer optimizer() {
    return trainer().optimizer;
  }

  /** Takes one training step, and returns the loss from before it. */
  public double trainOnBatch(List<Tensor> inputs, List<Tensor> targets) {
    return trainOnBatch(new Batch(inputs, targets));
  }

  /** Takes one training step, and returns the loss from before it. */
  public double trainOnBatch(Batch batch) {
    return trainer().trainOnBatch(batch);
  }

  /** Trains on these rows, which it shuffles and splits into batches. */
  public History fit(Batch data, FitOptions options) {
    return Run.ofRows(this, data, options).fit();
  }

  /**
   * Trains on these batches, and iterates over them once for each epoch. Tensors that the iterator
   * makes for a batch are freed after it.
   */
  public History fit(Iterable<Batch> batches, FitOptions options) {
    return new Run(this, epoch -> batches, options, "batches").fit();
  }

  /** The loss and the metrics on these rows, in batches of 32. */
  public Map<String, Double> evaluate(Batch data) {
    return evaluate(data.split(BATCH_SIZE));
  }

  /** The loss and the metrics on these batches. */
  public Map<String, Double> evaluate(Iterable<Batch> batches) {
    return trainer().evaluate(batches);
  }

  /**
   * Saves it as a {@code .keras} file, with its optimizer's state. The file is replaced atomically.
   */
  public void save(Path file) throws IOException {
    requireOpen();
    ModelWriter.save(this, file);
  }

  /** Saves its weights and its optimizer's state as a {@code .weights.h5} file, atomically. */
  public void saveWeights(Path file) throws IOException {
    requireOpen();
    ModelWriter.saveWeights(this, file);
  }

  /**
   * Loads the weights from a {@code .weights.h5}, a {@code .keras} or a Keras 2 {@code .h5} file.
   * If they do not fit, it changes nothing.
   */
  public void loadWeights(Path file) throws IOException {
    requireOpen();
    ModelReader.loadWeights(this, file);
  }

  /** Its graph, loss and optimizer without any tensor, to send to another JVM. */
  public StatelessModel stateless() {
    return new StatelessModel(Json.write(ModelWriter.config(this, true)));
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException(this + " is closed");
    }
  }

  /** Frees its programs, its optimizer, and the weights that no other open model has. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      Optional.ofNullable(predictor).ifPresent(Compiled::close);
      Optional.ofNullable(trainer).ifPresent(own -> own.close(true));
      retained.forEach(Weight::release);
    }
  }
}
