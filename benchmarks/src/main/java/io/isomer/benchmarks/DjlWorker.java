package io.isomer.benchmarks;

import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.Activation;
import ai.djl.nn.Block;
import ai.djl.nn.Blocks;
import ai.djl.nn.Parameter;
import ai.djl.nn.SequentialBlock;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.core.Linear;
import ai.djl.nn.pooling.Pool;
import ai.djl.nn.transformer.TransformerEncoderBlock;
import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.GradientCollector;
import ai.djl.training.ParameterStore;
import ai.djl.training.Trainer;
import ai.djl.training.loss.Loss;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import io.isomer.djl.IsomerDjl;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** The JVM of one DJL engine, and the models that it runs. */
final class DjlWorker {
  static final List<String> MODELS =
      List.of("train-mlp", "train-conv", "transformer-small", "transformer-large");
  private static final int CLASSES = 10;

  private final Engine engine;

  private DjlWorker(Engine engine) {
    this.engine = engine;
  }

  public static void main(String[] arguments) throws IOException {
    String name = arguments[0];
    boolean isPeer = name.equals("PyTorch");
    System.setProperty("ai.djl.default_engine", isPeer ? name : IsomerDjl.ENGINE_NAME);
    System.setProperty("isomer.djl.backend", name);
    ModelWorker.serve(new DjlWorker(Engine.getInstance())::model);
  }

  private Supplier<float[]> model(String name) {
    return switch (name) {
      case "train-mlp" ->
          training(
              new SequentialBlock()
                  .add(dense(256))
                  .add(Activation::relu)
                  .add(dense(128))
                  .add(Activation::relu),
              new Shape(64, 784));
      case "train-conv" ->
          training(
              new SequentialBlock()
                  .add(convolutional(16))
                  .add(convolutional(32))
                  .add(Blocks.batchFlattenBlock()),
              new Shape(32, 1, 28, 28));
      case "transformer-small" ->
          inference(
              new TransformerEncoderBlock(64, 4, 256, 0, Activation::gelu), new Shape(8, 32, 64));
      default ->
          inference(
              new TransformerEncoderBlock(256, 4, 1024, 0, Activation::gelu),
              new Shape(4, 128, 256));
    };
  }

  private static Block dense(int units) {
    return Linear.builder().setUnits(units).build();
  }

  private static Block convolutional(int filters) {
    return new SequentialBlock()
        .add(
            Conv2d.builder()
                .setFilters(filters)
                .setKernelShape(new Shape(3, 3))
                .optPadding(new Shape(1, 1))
                .build())
        .add(Activation::relu)
        .add(Pool.maxPool2dBlock(new Shape(2, 2)));
  }

  private Supplier<float[]> training(SequentialBlock block, Shape shape) {
    Model model = model(block.add(dense(CLASSES)), shape);
    Trainer trainer =
        model.newTrainer(
            new DefaultTrainingConfig(Loss.softmaxCrossEntropyLoss())
                .optOptimizer(
                    Optimizer.adam().optLearningRateTracker(Tracker.fixed(1e-6f)).build()));
    trainer.initialize(shape);
    NDArray data = numbers(trainer.getManager(), shape);
    NDArray labels = trainer.getManager().arange((float) shape.head()).mod(CLASSES);
    return () -> {
      try (NDManager step = trainer.getManager().newSubManager()) {
        step.tempAttachAll(data, labels);
        NDArray loss;
        try (GradientCollector collector = trainer.newGradientCollector()) {
          loss = trainer.getLoss().evaluate(new NDList(labels), trainer.forward(new NDList(data)));
          collector.backward(loss);
        }
        trainer.step();
        return loss.toFloatArray();
      }
    };
  }

  private Supplier<float[]> inference(Block block, Shape shape) {
    Model model =
        model(
            engine.getEngineName().equals(IsomerDjl.ENGINE_NAME) ? IsomerDjl.compile(block) : block,
            shape);
    NDArray data = numbers(model.getNDManager(), shape);
    ParameterStore store = new ParameterStore(model.getNDManager(), false);
    return () -> {
      try (NDManager call = model.getNDManager().newSubManager()) {
        call.tempAttachAll(data);
        return model.getBlock().forward(store, new NDList(data), false).head().toFloatArray();
      }
    };
  }

  private Model model(Block block, Shape shape) {
    Model model = engine.newModel("benchmark", null);
    model.setBlock(block);
    block.setInitializer(
        (manager, dims, type) ->
            numbers(manager, dims).divi((float) Math.sqrt((double) dims.slice(1).size())),
        Parameter.Type.WEIGHT);
    block.initialize(model.getNDManager(), DataType.FLOAT32, shape);
    return model;
  }

  private static NDArray numbers(NDManager manager, Shape shape) {
    Random random = new Random(shape.size());
    float[] values = new float[Math.toIntExact(shape.size())];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return manager.create(values, shape);
  }
}
