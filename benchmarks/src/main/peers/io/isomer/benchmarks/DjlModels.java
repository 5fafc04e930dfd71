package io.isomer.benchmarks;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import ai.djl.nn.Activation;
import ai.djl.nn.convolutional.Conv2d;
import ai.djl.nn.core.Embedding;
import ai.djl.nn.norm.LayerNorm;
import ai.djl.nn.pooling.Pool;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import ai.djl.training.GradientCollector;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** DJL on PyTorch. Its gelu is the exact one, since it has no other. */
final class DjlModels implements ModelLibrary<NDArray> {
  private static final Shape WINDOW = new Shape(2, 2);

  private final NDManager manager = DjlLibrary.startOffline();

  @Override
  public NDArray floats(float[] values, long... dims) {
    return manager.create(values, new Shape(dims));
  }

  @Override
  public NDArray integers(int[] values, long... dims) {
    return manager.create(values, new Shape(dims)).toType(DataType.INT64, false);
  }

  @Override
  public long[] dims(NDArray x) {
    return x.getShape().getShape();
  }

  @Override
  public NDArray reshape(NDArray x, long... dims) {
    return x.reshape(dims);
  }

  @Override
  public NDArray swapAxes(NDArray x, int first, int second) {
    return x.swapAxes(first, second);
  }

  @Override
  public NDArray rows(NDArray table, NDArray indices) {
    return Embedding.embedding(indices, table, SparseFormat.DENSE).head();
  }

  @Override
  public NDArray equal(NDArray a, NDArray b) {
    return a.eq(b);
  }

  @Override
  public NDArray atMost(NDArray a, NDArray b) {
    return a.lte(b);
  }

  @Override
  public NDArray where(NDArray condition, NDArray a, NDArray b) {
    return JniUtils.where((PtNDArray) condition, (PtNDArray) a, (PtNDArray) b);
  }

  @Override
  public NDArray plus(NDArray a, NDArray b) {
    return a.add(b);
  }

  @Override
  public NDArray times(NDArray a, NDArray b) {
    return a.mul(b);
  }

  @Override
  public NDArray times(NDArray x, double factor) {
    return x.mul((float) factor);
  }

  @Override
  public NDArray matmul(NDArray a, NDArray b) {
    return a.matMul(b);
  }

  @Override
  public NDArray mean(NDArray x, int... axes) {
    return axes.length == x.getShape().dimension() ? x.mean() : x.mean(axes);
  }

  @Override
  public NDArray tanh(NDArray x) {
    return x.tanh();
  }

  @Override
  public NDArray relu(NDArray x) {
    return Activation.relu(x);
  }

  @Override
  public NDArray gelu(NDArray x) {
    return Activation.gelu(x);
  }

  @Override
  public NDArray softmax(NDArray x) {
    return x.softmax(-1);
  }

  @Override
  public NDArray logSoftmax(NDArray x) {
    return x.logSoftmax(-1);
  }

  @Override
  public NDArray normalize(NDArray x, NDArray scale, NDArray shift) {
    return LayerNorm.layerNorm(x, scale.getShape(), scale, shift, 1e-7f).head();
  }

  @Override
  public NDArray convolveAndPool(NDArray images, NDArray kernel) {
    return Pool.maxPool2d(
            relu(Conv2d.conv2d(images.transpose(0, 3, 1, 2), kernel.transpose(3, 2, 0, 1)).head()),
            WINDOW,
            WINDOW,
            new Shape(0, 0),
            false)
        .transpose(0, 2, 3, 1);
  }

  @Override
  public List<NDArray> gradient(Function<List<NDArray>, NDArray> loss, List<NDArray> weights) {
    weights.forEach(weight -> weight.setRequiresGradient(true));
    try (GradientCollector collector = manager.getEngine().newGradientCollector()) {
      collector.backward(loss.apply(weights));
    }
    return weights.stream().map(NDArray::getGradient).toList();
  }

  @Override
  public Supplier<float[]> runner(UnaryOperator<List<NDArray>> step, List<NDArray> inputs) {
    return () -> {
      NDScope scope = new NDScope();
      try (scope) {
        List<NDArray> results = step.apply(inputs);
        float[] shown = results.get(0).toFloatArray();
        for (int back = 1; back < results.size(); back++) {
          NDArray kept = results.get(results.size() - back);
          NDScope.unregister(kept);
          inputs.set(inputs.size() - back, kept).close();
        }
        return shown;
      }
    };
  }
}
