package io.isomer.examples;

import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.metric.Metrics;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Block;
import ai.djl.nn.Blocks;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.BatchNorm;
import ai.djl.nn.pooling.Pool;
import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.EasyTrain;
import ai.djl.training.Trainer;
import ai.djl.training.dataset.ArrayDataset;
import ai.djl.training.dataset.Dataset;
import ai.djl.training.evaluator.Accuracy;
import ai.djl.training.listener.TrainingListener;
import ai.djl.training.loss.Loss;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import ai.djl.translate.TranslateException;
import io.isomer.Backend;
import io.isomer.Tensor;
import io.isomer.djl.IsomerDjl;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The command {@code examples/djl-digits}. Only its data comes from Isomer: the rest is plain DJL.
 */
@Command(
    name = "examples/djl-digits",
    description = "Trains a digits classifier with DJL, on the Isomer engine.",
    showDefaultValues = true)
public final class DjlDigits implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "BACKEND",
      description = "Such as reference or tensorflow.")
  private @Nullable String backend;

  @Option(names = "--epochs", description = "Passes through the 1,437 images.")
  private int epochs = 10;

  private DjlDigits() {}

  /** Shows DJL's progress bar and log, and then the held-out accuracy. */
  public static void main(String[] args) {
    // DJL otherwise calls a cloud metadata address as it starts.
    System.setProperty("ai.djl.offline", "true");
    System.setProperty("OPT_OUT_TRACKING", "true");
    System.exit(Commands.run(new DjlDigits(), args));
  }

  @Override
  public Integer call() throws IOException, TranslateException {
    if (epochs < 1) {
      throw new IllegalArgumentException("--epochs is " + epochs + ", but must be at least 1");
    }
    if (backend != null) {
      System.setProperty("isomer.djl.backend", backend);
    }
    float accuracy = train(Engine.getEngine(IsomerDjl.ENGINE_NAME), epochs);
    System.out.printf(Locale.ROOT, "held out: %.1f%%%n", 100 * accuracy);
    return 0;
  }

  static float train(Engine engine, int epochs) throws IOException, TranslateException {
    engine.setRandomSeed(0);
    DefaultTrainingConfig config =
        new DefaultTrainingConfig(Loss.softmaxCrossEntropyLoss())
            .optDevices(engine.getDevices(1))
            .optOptimizer(Optimizer.adam().optLearningRateTracker(Tracker.fixed(3e-3f)).build())
            .addEvaluator(new Accuracy())
            .addTrainingListeners(TrainingListener.Defaults.logging());
    try (Model model = engine.newModel("digits", null)) {
      model.setBlock(network());
      try (Trainer trainer = model.newTrainer(config)) {
        trainer.setMetrics(new Metrics());
        trainer.initialize(new Shape(1, 1, 8, 8));
        NDManager manager = trainer.getManager();
        Backend k = IsomerDjl.backendOf(manager);
        DigitsData.Training training = DigitsData.training(k);
        DigitsData.HeldOut heldOut = DigitsData.heldOut(k);
        EasyTrain.fit(
            trainer,
            epochs,
            dataset(manager, training.images(), training.labels()),
            dataset(manager, heldOut.images(), heldOut.labels()));
        return trainer.getTrainingResult().getValidateEvaluation("Accuracy");
      }
    }
  }

  private static Block network() {
    return new SequentialBlock()
        .add(
            Conv2d.builder()
                .setFilters(16)
                .setKernelShape(new Shape(3, 3))
                .optPadding(new Shape(1, 1))
                .build())
        .add(BatchNorm.builder().build())
        .add(Activation::relu)
        .add(Pool.maxPool2dBlock(new Shape(2, 2)))
        .add(Blocks.batchFlattenBlock())
        .add(Linear.builder().setUnits(64).build())
        .add(Activation::relu)
        .add(Linear.builder().setUnits(10).build());
  }

  private static Dataset dataset(NDManager manager, Tensor images, Tensor labels) {
    return new ArrayDataset.Builder()
        .setData(IsomerDjl.toArray(manager, images).reshape(-1, 1, 8, 8))
        .optLabels(IsomerDjl.toArray(manager, labels))
        .setSampling(32, true)
        .build();
  }
}
