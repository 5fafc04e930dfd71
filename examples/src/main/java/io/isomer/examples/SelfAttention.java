package io.isomer.examples;

import io.isomer.Backend;
import io.isomer.Tensor;

/**
 * Multi-head scaled dot-product attention over inputs of shape (batch, tokens, features).
 *
 * @param heads the number of heads, which share the outputs of each projection equally
 * @param query from features to heads times the depth of a key
 * @param key from features to heads times the depth of a key
 * @param value from features to heads times the depth of a value
 * @param output from the joined heads to the layer's outputs
 */
public record SelfAttention(int heads, Dense query, Dense key, Dense value, Dense output)
    implements Layer {
  @Override
  public Tensor apply(Backend k, Tensor x) {
    Tensor queries = k.transpose(project(k, query, x), 0, 2, 1, 3);
    Tensor keys = k.transpose(project(k, key, x), 0, 2, 3, 1);
    Tensor values = k.transpose(project(k, value, x), 0, 2, 1, 3);
    Tensor scores = k.multiply(k.matmul(queries, keys), 1 / Math.sqrt((double) depth(key)));
    Tensor mixed = k.transpose(k.matmul(k.softmax(scores), values), 0, 2, 1, 3);
    return output.apply(
        k, k.reshape(mixed, x.shape().get(0), x.shape().get(1), value.bias().size()));
  }

  /** A projection of shape (batch, tokens, heads, depth). */
  private Tensor project(Backend k, Dense projection, Tensor x) {
    return k.reshape(
        projection.apply(k, x), x.shape().get(0), x.shape().get(1), heads, depth(projection));
  }

  private long depth(Dense projection) {
    return projection.bias().size() / heads;
  }
}
