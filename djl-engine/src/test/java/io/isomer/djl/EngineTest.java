package io.isomer.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.djl.Device;
import ai.djl.MalformedModelException;
import ai.djl.Model;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.index.NDIndex;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.convolutional.Conv2dTranspose;
import ai.djl.nn.pooling.Pool;
import ai.djl.training.GradientCollector;
import ai.djl.training.optimizer.Optimizer;
import ai.djl.training.tracker.Tracker;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineTest extends OnEachBackend {
  @Test
  void djlFindsTheEngine() {
    assertThat(Engine.getDefaultEngineName()).isEqualTo("Isomer");
    try (NDManager base = NDManager.newBaseManager()) {
      NDArray foreign = base.create(new long[] {1, 2});
      assertThat(manager.from(foreign).add(foreign).toLongArray()).containsExactly(2, 4);
    }
  }

  @Test
  void tensorsAndArraysConvertWithoutACopy() {
    Tensor tensor = IsomerDjl.backendOf(manager).arange(3f);
    NDArray array = IsomerDjl.toArray(manager, tensor);
    assertThat(IsomerDjl.toTensor(array).sharesStorageWith(tensor)).isTrue();
    array.set(new NDIndex(0), 9);
    array.close();
    assertThat(tensor.toFloatArray()).containsExactly(0, 1, 2);
  }

  @Test
  void gradientsPassThroughIsomersOwnOperations() {
    NDArray x = manager.create(new float[] {3, 4});
    x.setRequiresGradient(true);
    try (GradientCollector collector = engine.newGradientCollector();
        Scope scope = k.scope()) {
      collector.backward(IsomerDjl.toArray(manager, k.linalg().norm(IsomerDjl.toTensor(x))));
    }
    assertClose(x.getGradient(), manager.create(new float[] {0.6f, 0.8f}), 1e-6);
  }

  @Test
  void everyDataTypeSurvivesEncoding() {
    for (DataType type : EnumSet.complementOf(EnumSet.of(DataType.UNKNOWN, DataType.STRING))) {
      NDArray x = manager.create(new int[] {0, 1, 100}).toType(type, false);
      assertThat(manager.decode(x.encode())).isEqualTo(x).isNotEqualTo(x.zerosLike());
    }
    assertThat(manager.decode(manager.create(new String[] {"a", "é"}).encode()).toStringArray())
        .containsExactly("a", "é");
  }

  @Test
  void aSeedFixesTheDraws() {
    engine.setRandomSeed(7);
    NDArray first = manager.randomNormal(new Shape(5));
    assertThat(manager.randomNormal(new Shape(5))).isNotEqualTo(first);
    engine.setRandomSeed(7);
    assertThat(manager.randomNormal(new Shape(5))).isEqualTo(first);
  }

  /** Two steps from a weight of 1 with gradients 2 and -1, worked out from each formula by hand. */
  @Test
  void theOptimisersThatPyTorchsEngineLacksFollowTheirFormulas() {
    Tracker rate = Tracker.fixed(0.1f);
    assertSteps(
        Optimizer.nag().setLearningRateTracker(rate).setMomentum(0.5f).build(), 1 - 0.3 + 0.1);
    assertSteps(Optimizer.sgd().setLearningRateTracker(rate).optClipGrad(0.5f).build(), 1);
    assertSteps(Optimizer.adagrad().optLearningRateTracker(rate).build(), 0.9 + 0.1 / Math.sqrt(5));
    assertSteps(
        Optimizer.rmsprop().optLearningRateTracker(rate).optRho(0.5f).build(),
        1 - 0.2 / Math.sqrt(2) + 0.1 / Math.sqrt(1.5));
    assertSteps(
        Optimizer.rmsprop()
            .optLearningRateTracker(rate)
            .optRho(0.5f)
            .optMomentum(0.5f)
            .optCentered(true)
            .build(),
        1 - 0.2 - 0.1 + 0.1 / Math.sqrt(1.5));
    assertSteps(
        Optimizer.adadelta().optRho(0.5f).optEpsilon(1).build(),
        1 - 2 / Math.sqrt(3) + Math.sqrt((2.0 / 3 + 1) / 2.5));
  }

  private void assertSteps(Optimizer optimizer, double expected) {
    NDArray weight = manager.create(1f);
    optimizer.update("w", weight, manager.create(2f));
    optimizer.update("w", weight, manager.create(-1f));
    assertClose(weight, manager.create((float) expected), 1e-6);
  }

  @Test
  void aTransposedConvolutionIsTheGradientOfItsConvolution() {
    Shape stride = new Shape(2, 3);
    Shape one = new Shape(1, 1);
    NDArray image = Networks.numbers(manager, 2, 4, 6, 8);
    NDArray weight = Networks.numbers(manager, 6, 2, 3, 3);
    NDArray small = Networks.numbers(manager, 2, 6, 3, 3);
    image.setRequiresGradient(true);
    try (GradientCollector collector = engine.newGradientCollector()) {
      collector.backward(Conv2d.conv2d(image, weight, null, stride, one, one, 2).head().mul(small));
    }
    assertClose(
        Conv2dTranspose.conv2dTranspose(small, weight, null, stride, one, one, one, 2).head(),
        image.getGradient(),
        1e-5);
  }

  @Test
  void averagePoolingCanLeaveThePaddingOut() {
    NDArray x = manager.create(new float[] {2, 4, 9}, new Shape(1, 1, 3));
    assertClose(
        Pool.avgPool1d(x, new Shape(3), new Shape(1), new Shape(1), false, false),
        manager.create(new float[] {3, 5, 6.5f}, x.getShape()),
        1e-6);
  }

  /** The values are those of PyTorch's interpolate with align_corners=True. */
  @Test
  void interpolationCanAlignTheCorners() {
    NDArray x = manager.create(new float[] {1, 2, 4, 8, 3, 0}, new Shape(1, 1, 2, 3));
    long[] size = {3, 4};
    Shape shape = new Shape(1, 1, 3, 4);
    assertClose(
        x.getNDArrayInternal().interpolation(size, 1, true),
        manager.create(
            new float[] {
              1f, 1.66667f, 2.66667f, 4f, 4.5f, 3.16667f, 2.33333f, 2f, 8f, 4.66667f, 2f, 0f
            },
            shape),
        1e-4);
    assertClose(
        x.getNDArrayInternal().interpolation(size, 3, true),
        manager.create(
            new float[] {
              1f, 1.46296f, 2.74074f, 4f, 4.5f, 3.18519f, 2.12037f, 2f, 8f, 4.90741f, 1.5f, 0f
            },
            shape),
        1e-4);
    assertThatThrownBy(() -> x.getNDArrayInternal().interpolation(size, 0, true))
        .hasMessageContaining("alignCorners");
  }

  @Test
  void aBroadcastArrayIsWrittenOnlyAfterADuplicate() {
    NDArray rows = manager.zeros(new Shape(2)).broadcast(2, 2);
    assertThatThrownBy(() -> rows.addi(1)).hasMessageContaining("duplicate()");
    assertThat(rows.duplicate().addi(1).toFloatArray()).containsExactly(1, 1, 1, 1);
    assertThat(rows.toFloatArray()).containsOnly(0);
  }

  @Test
  void aDamagedModelFileIsRefused(@TempDir Path folder) throws IOException {
    byte[] saved = Files.readAllBytes(PyTorchRecorder.FOLDER.resolve("pytorch-0001.params"));
    try (Model model = Networks.model(engine, Networks.block(PyTorchRecorder.SAVED))) {
      for (byte[] damaged :
          List.of(
              Arrays.copyOf(saved, saved.length / 2),
              Arrays.copyOf(saved, saved.length - 3),
              new byte[0],
              new byte[40])) {
        Files.write(folder.resolve("network-0001.params"), damaged);
        assertThatThrownBy(() -> model.load(folder))
            .isInstanceOf(MalformedModelException.class)
            .hasMessageContaining(".params file");
      }
    }
  }

  @Test
  void whatIsMissingIsNamed() {
    NDArray x = manager.ones(new Shape(2, 2));
    assertThatThrownBy(() -> x.toSparse(SparseFormat.CSR))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("toSparse(CSR)");
    assertThatThrownBy(() -> manager.samplePoisson(x))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("samplePoisson");
    assertThatThrownBy(() -> engine.newBaseManager(Device.gpu(9)))
        .isInstanceOf(EngineException.class)
        .hasMessageContaining("gpu(9)");
  }
}
