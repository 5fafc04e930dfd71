package io.isomer.keras;

import static io.isomer.keras.Fixtures.assertClose;
import static io.isomer.keras.Layers.batchNormalization;
import static io.isomer.keras.Layers.dense;
import static io.isomer.keras.Layers.dropout;
import static io.isomer.keras.Layers.input;
import static io.isomer.keras.Layers.of;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.isomer.Backend;
import io.isomer.Backends;
import io.isomer.Compiled;
import io.isomer.Tape;
import io.isomer.Tensor;
import io.isomer.Variable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tensorflow.ndarray.Shape;

class TrainingTest extends OnReference {
  private static final FitOptions QUIET = FitOptions.epochs(1).withProgress(null);

  private static Model classifier(Backend on) {
    return Model.sequential(
            input(on, 4),
            dense(8, "relu"),
            batchNormalization().with("momentum", 0.5),
            dropout(0.3),
            dense(3, "softmax"))
        .initialize(0)
        .compile(
            Optimizer.adam(0.1), Loss.of("sparse_categorical_crossentropy"), Metric.of("accuracy"));
  }

  private static Batch data(Backend on) {
    Tensor x = on.random().normal(on.random().key(1), Shape.of(50, 4));
    return Batch.of(x, on.argmax(x.get(":, :3"), -1));
  }

  private static FitOptions steered(Callback last) {
    return FitOptions.epochs(30)
        .withBatchSize(8)
        .withValidationSplit(0.2)
        .withProgress(null)
        .withCallbacks(
            Callback.reduceLearningRateOnPlateau("val_loss", 0.5, 1),
            Callback.earlyStopping("val_loss", 3, true),
            last);
  }

  @ParameterizedTest
  @ValueSource(strings = {"reference", "tensorflow"})
  void aRunThatIsKilledAndResumedEndsWithTheSameBits(String backend) {
    try (Backend on = Backends.load(backend)) {
      Model unbroken = classifier(on);
      History expected = unbroken.fit(data(on), steered(run -> {}));
      assertThat(expected.epochs().size()).isBetween(5, 29);
      Path backup = folder.resolve("backup.safetensors");
      for (int epoch : new int[] {1, expected.epochs().size() - 1}) {
        Callback kill =
            new Callback() {
              @Override
              public void onEpochEnd(Run run) {}

              @Override
              public void onBatchEnd(Run run) {
                if (run.history().epochs().size() == epoch && run.step() == 3) {
                  throw new IllegalStateException("killed");
                }
              }
            };
        assertThatThrownBy(() -> classifier(on).fit(data(on), steered(kill).withBackup(backup, 2)))
            .hasMessage("killed");
      }
      Model resumed = classifier(on).initialize(7);

      assertThat(resumed.fit(data(on), steered(run -> {}).withBackup(backup, 2)))
          .isEqualTo(expected);
      assertThat(bits(resumed)).isEqualTo(bits(unbroken));
      assertThat(backup).doesNotExist();
    }
  }

  @Test
  void theBackupOfAnotherRunIsLeftAlone() {
    FitOptions options =
        FitOptions.epochs(2).withProgress(null).withBackup(folder.resolve("backup.safetensors"), 0);
    assertThatThrownBy(
            () ->
                classifier(k)
                    .fit(
                        data(k),
                        options.withCallbacks(
                            run -> {
                              throw new IOException("the disk is full");
                            })))
        .hasMessage("the disk is full");
    Batch other = Batch.of(noise(50, 4), data(k).targets().get(0));

    assertThatThrownBy(() -> classifier(k).fit(other, options))
        .hasMessageContaining("not a backup of this run");
    assertThat(folder.resolve("backup.safetensors")).exists();
  }

  @Test
  void earlyStoppingEndsWithTheBestWeightsWhichACheckpointHas() throws IOException {
    Model model = classifier(k);
    History history =
        model.fit(data(k), steered(Callback.checkpoint(folder.resolve("best.keras"), "val_loss")));
    double[] losses = history.get("val_loss");

    assertThat(losses[losses.length - 4]).isEqualTo(Arrays.stream(losses).min().orElseThrow());
    assertThat(bits(Model.load(k, folder.resolve("best.keras")))).isEqualTo(bits(model));
    assertThat(model.optimizer().learningRate()).isLessThan(0.013);
    assertThat(history.last("val_accuracy")).isGreaterThan(0.6);
  }

  @Test
  void fitTakesTheStepsOfTrainOnBatchFromTensorsOrFromBatches() {
    Model stepped = classifier(k);
    double total = 0;
    for (Batch batch : data(k).split(32)) {
      total += stepped.trainOnBatch(batch) * batch.rows();
    }
    Model fromTensors = classifier(k);
    Model fromBatches = classifier(k);
    Model shuffled = classifier(k);
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    assertThat(fromTensors.fit(data(k), QUIET.withoutShuffle()).last("loss"))
        .isCloseTo(total / 50, within(1e-6));
    fromBatches.fit(data(k).split(32), QUIET.withProgress(new PrintStream(out)));
    shuffled.fit(data(k), QUIET);

    assertThat(bits(fromTensors))
        .isEqualTo(bits(stepped))
        .isEqualTo(bits(fromBatches))
        .isNotEqualTo(bits(shuffled));
    assertThat(out.toString())
        .matches("Epoch 1/1  2/2 \\[=+] [\\d.]+s - loss: [\\d.]+ - accuracy: [\\d.]+\\s+");
  }

  @Test
  void aLoopOfTheUsersTakesTheSameSteps() {
    Model expected = classifier(k);
    Fixtures.losses(expected, data(k), 3);
    Model model = classifier(k);
    List<Weight> weights = model.trainableWeights();
    List<Variable> variables = weights.stream().map(Weight::variable).toList();
    Optimizer adam = Optimizer.adam(0.1);
    adam.build(weights);
    Compiled step =
        k.compile(
            in -> {
              try (Tape tape = k.tape()) {
                tape.watch(variables);
                Model.Forward forward = model.callInTraining(in.subList(0, 1), in.get(2));
                Tensor loss =
                    Loss.of("sparse_categorical_crossentropy")
                        .apply(in.get(1), forward.outputs().get(0))
                        .plus(forward.penalty());
                adam.apply(tape.gradients(loss, variables), weights);
                return List.of(loss);
              }
            });

    for (int i = 0; i < 3; i++) {
      step.apply(
          List.of(
              data(k).inputs().get(0),
              data(k).targets().get(0),
              k.random().foldIn(k.random().key(0), i)));
    }

    assertThat(adam.iterations()).isEqualTo(3);
    assertClose(
        "weights",
        List.copyOf(model.getWeights().values()),
        List.copyOf(expected.getWeights().values()),
        1e-5);
  }

  @Test
  void classWeightsAreSampleWeights() {
    Model byClass = classifier(k);
    Model bySample = classifier(k);
    Tensor weights = k.array(new float[] {0, 1, 5}).get(data(k).targets().get(0));

    byClass.fit(data(k), QUIET.withClassWeights(0, 1, 5));
    bySample.fit(data(k).withSampleWeights(weights), QUIET);

    assertThat(bits(byClass)).isEqualTo(bits(bySample));
    assertThatThrownBy(() -> byClass.fit(data(k), QUIET.withClassWeights(1, 2)))
        .hasMessageContaining("has the class 2");
  }

  @Test
  void freezingTakesEffectAtTheNextStep() {
    Model model = classifier(k);
    model.trainOnBatch(data(k));
    model.setTrainable(false);
    assertThatThrownBy(() -> model.trainOnBatch(data(k)))
        .hasMessageContaining("no trainable weights");
    model.setTrainable(true);
    model.layers().subList(0, 2).forEach(layer -> layer.setTrainable(false));
    List<List<Byte>> before = bits(model);

    model.trainOnBatch(data(k));

    assertThat(bits(model).subList(0, 6)).isEqualTo(before.subList(0, 6));
    assertThat(bits(model).get(6)).isNotEqualTo(before.get(6));
  }

  @Test
  void anIterableThatCannotStartAnewIsRefused() {
    Iterator<Batch> once = data(k).split(32).iterator();
    assertThatThrownBy(() -> classifier(k).fit(() -> once, FitOptions.epochs(2).withProgress(null)))
        .hasMessageContaining("start anew");
  }

  @Test
  void spectralNormalizationKeepsTheLargestSingularValueAtOne() {
    Layer inner = dense(3);
    Model model =
        Model.sequential(
                input(k, 4),
                of("SpectralNormalization", Map.of("layer", inner, "power_iterations", 20)))
            .initialize(0);
    model
        .compile(Optimizer.sgd(0), Loss.of("mse"))
        .trainOnBatch(Batch.of(noise(2, 4), noise(2, 3)));

    assertThat(k.linalg().svd(inner.weights().get(0).value()).get(1).get(0).toDouble())
        .isCloseTo(1, within(1e-3));
  }

  @Test
  void aRowsLossByItselfAddsUpToTheBatchs() throws IOException {
    Model model = Model.load(k, Fixtures.model("core"));
    Batch batch = Fixtures.batch(k, "core");
    List<Tensor> columns =
        Stream.concat(batch.inputs().stream(), batch.targets().stream()).toList();

    Tensor losses = model.stateless().losses(k, model.getWeights(), columns, k.random().key(0));

    assertThat(k.mean(losses).toDouble()).isCloseTo(model.trainOnBatch(batch), within(1e-5));
  }
}
