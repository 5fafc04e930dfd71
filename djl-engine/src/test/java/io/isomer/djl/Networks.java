package io.isomer.djl;

import ai.djl.Device;
import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Block;
import ai.djl.nn.Blocks;
import ai.djl.nn.Parameter;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.core.Linear;
import ai.djl.nn.norm.BatchNorm;
import ai.djl.nn.pooling.Pool;
import ai.djl.nn.recurrent.LSTM;
import ai.djl.nn.transformer.TransformerEncoderBlock;
import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.GradientCollector;
import ai.djl.training.ParameterStore;
import ai.djl.training.Trainer;
import ai.djl.training.loss.Loss;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Small networks whose weights and data are the same on every engine. */
final class Networks {
  static final List<String> NAMES = List.of("dense", "convolutional", "lstm", "transformer");
  static final int CLASSES = 3;
  private static final int ROWS = 6;

  private Networks() {}

  static NDArray numbers(NDManager manager, long... dims) {
    Shape shape = new Shape(dims);
    Random random = new Random(Arrays.hashCode(dims));
    float[] values = new float[(int) shape.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = random.nextFloat(-0.9f, 0.9f);
    }
    return manager.create(values, shape);
  }

  static Block block(String name) {
    SequentialBlock block = new SequentialBlock();
    switch (name) {
      case "dense" -> block.add(Linear.builder().setUnits(16).build()).add(Activation::relu);
      case "convolutional" ->
          block
              .add(
                  Conv2d.builder()
                      .setFilters(4)
                      .setKernelShape(new Shape(3, 3))
                      .optPadding(new Shape(1, 1))
                      .optBias(false)
                      .build())
              .add(BatchNorm.builder().build())
              .add(Activation::relu)
              .add(Pool.maxPool2dBlock(new Shape(2, 2)));
      case "lstm" ->
          block.add(
              LSTM.builder()
                  .setNumLayers(2)
                  .setStateSize(5)
                  .optBatchFirst(true)
                  .optReturnState(false)
                  .build());
      default -> block.add(new TransformerEncoderBlock(8, 2, 12, 0, Activation::gelu));
    }
    return block.add(Blocks.batchFlattenBlock()).add(Linear.builder().setUnits(CLASSES).build());
  }

  static NDArray input(NDManager manager, String name) {
    return switch (name) {
      case "dense" -> numbers(manager, ROWS, 10);
      case "convolutional" -> numbers(manager, ROWS, 2, 6, 6);
      default -> numbers(manager, ROWS, 4, 8);
    };
  }

  static Model model(Engine engine, Block block) {
    Model model = engine.newModel("network", Device.cpu());
    model.setBlock(block);
    return model;
  }

  static Trainer trainer(Model model, String name, Optimizer optimizer) {
    Trainer trainer =
        model.newTrainer(
            new DefaultTrainingConfig(Loss.softmaxCrossEntropyLoss())
                .optDevices(new Device[] {Device.cpu()})
                .optOptimizer(optimizer)
                .optInitializer(
                    (manager, shape, type) -> numbers(manager, shape.getShape()).div(2),
                    Parameter.Type.WEIGHT));
    try (NDArray input = input(trainer.getManager(), name)) {
      trainer.initialize(input.getShape());
    }
    return trainer;
  }

  static float step(Trainer trainer, String name) {
    try (NDManager manager = trainer.getManager().newSubManager()) {
      NDArray loss;
      try (GradientCollector collector = trainer.newGradientCollector()) {
        NDList logits = trainer.forward(new NDList(input(manager, name)));
        loss = trainer.getLoss().evaluate(new NDList(manager.arange(ROWS).mod(CLASSES)), logits);
        collector.backward(loss);
      }
      trainer.step();
      return loss.getFloat();
    }
  }

  /** Five losses with each of the optimisers that the PyTorch engine has. */
  static float[][] losses(Engine engine, String name) {
    Tracker rate = Tracker.fixed(0.02f);
    return Stream.of(
            Optimizer.sgd()
                .setLearningRateTracker(rate)
                .optMomentum(0.9f)
                .optWeightDecays(0.1f)
                .setRescaleGrad(0.5f)
                .build(),
            Optimizer.adam().optLearningRateTracker(rate).optWeightDecays(0.01f).build(),
            Optimizer.adamW().optLearningRateTracker(rate).optWeightDecays(0.3f).build())
        .map(
            optimizer -> {
              try (Model model = model(engine, block(name));
                  Trainer trainer = trainer(model, name, optimizer)) {
                float[] losses = new float[5];
                for (int i = 0; i < losses.length; i++) {
                  losses[i] = step(trainer, name);
                }
                return losses;
              }
            })
        .toArray(float[][]::new);
  }

  static NDArray predict(Block block, NDArray input) {
    return block
        .forward(new ParameterStore(input.getManager(), false), new NDList(input), false)
        .head();
  }
}
