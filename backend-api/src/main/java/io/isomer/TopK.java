package io.isomer;

/**
 * The result of {@link SortingOps#topK}. Closing it closes both tensors.
 *
 * @param values the largest values, descending
 * @param indices their int32 positions along the last axis
 */
public record TopK(Tensor values, Tensor indices) implements AutoCloseable {
  @Override
  public void close() {
    values.close();
    indices.close();
  }
}
