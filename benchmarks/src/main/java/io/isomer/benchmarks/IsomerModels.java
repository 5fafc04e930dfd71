package io.isomer.benchmarks;

import io.isomer.Backend;
import io.isomer.Scope;
import io.isomer.Tensor;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A backend of Isomer, eager or compiled. */
record IsomerModels(Backend k, boolean compiled) implements ModelLibrary<Tensor> {
  @Override
  public Tensor floats(float[] values, long... dims) {
    return k.reshape(k.array(values), dims);
  }

  @Override
  public Tensor integers(int[] values, long... dims) {
    return k.reshape(k.array(values), dims);
  }

  @Override
  public long[] dims(Tensor x) {
    return x.shape().asArray();
  }

  @Override
  public Tensor reshape(Tensor x, long... dims) {
    return k.reshape(x, dims);
  }

  @Override
  public Tensor swapAxes(Tensor x, int first, int second) {
    return k.swapaxes(x, first, second);
  }

  @Override
  public Tensor rows(Tensor table, Tensor indices) {
    return k.take(table, indices, 0);
  }

  @Override
  public Tensor equal(Tensor a, Tensor b) {
    return k.equal(a, b);
  }

  @Override
  public Tensor atMost(Tensor a, Tensor b) {
    return k.lessEqual(a, b);
  }

  @Override
  public Tensor where(Tensor condition, Tensor a, Tensor b) {
    return k.where(condition, a, b);
  }

  @Override
  public Tensor plus(Tensor a, Tensor b) {
    return a.plus(b);
  }

  @Override
  public Tensor times(Tensor a, Tensor b) {
    return a.times(b);
  }

  @Override
  public Tensor times(Tensor x, double factor) {
    return x.times(factor);
  }

  @Override
  public Tensor matmul(Tensor a, Tensor b) {
    return a.matmul(b);
  }

  @Override
  public Tensor mean(Tensor x, int... axes) {
    return k.mean(x, axes, false);
  }

  @Override
  public Tensor tanh(Tensor x) {
    return k.tanh(x);
  }

  @Override
  public Tensor relu(Tensor x) {
    return k.relu(x);
  }

  @Override
  public Tensor gelu(Tensor x) {
    return k.gelu(x);
  }

  @Override
  public Tensor softmax(Tensor x) {
    return k.softmax(x);
  }

  @Override
  public Tensor logSoftmax(Tensor x) {
    return k.logSoftmax(x);
  }

  @Override
  public Tensor normalize(Tensor x, Tensor scale, Tensor shift) {
    return k.layerNormalization(x, scale, shift);
  }

  @Override
  public Tensor convolveAndPool(Tensor images, Tensor kernel) {
    return k.maxPool(k.relu(k.conv(images, kernel)), 2);
  }

  @Override
  public List<Tensor> gradient(Function<List<Tensor>, Tensor> loss, List<Tensor> weights) {
    return k.grad(loss).apply(weights);
  }

  @Override
  public Supplier<float[]> runner(UnaryOperator<List<Tensor>> step, List<Tensor> inputs) {
    UnaryOperator<List<Tensor>> prepared = compiled ? k.compile(step) : step;
    return () -> {
      try (Scope scope = k.scope()) {
        List<Tensor> results = prepared.apply(inputs);
        for (int back = 1; back < results.size(); back++) {
          inputs.set(inputs.size() - back, scope.keep(results.get(results.size() - back))).close();
        }
        return results.get(0).toFloatArray();
      }
    };
  }
}
