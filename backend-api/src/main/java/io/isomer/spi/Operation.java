package io.isomer.spi;

import io.isomer.DType;
import java.util.Arrays;
import java.util.List;

/**
 * One validated op for an {@link Engine}.
 *
 * @param code what to do
 * @param inputs the types of the inputs, in order
 * @param results the types of its results: one, unless its {@link OpCode} says otherwise
 * @param attributes the other arguments, of the class that the code names
 */
public record Operation(
    OpCode code, List<TensorType> inputs, List<TensorType> results, Attributes attributes) {
  /** Copies the list. */
  public Operation {
    inputs = List.copyOf(inputs);
    results = List.copyOf(results);
  }

  /** An operation with one result, as nearly all have. */
  public Operation(OpCode code, List<TensorType> inputs, TensorType result, Attributes attributes) {
    this(code, inputs, List.of(result), attributes);
  }

  /** The type of its first result. */
  public TensorType result() {
    return results.get(0);
  }

  /** The type of one input. */
  public TensorType input(int index) {
    return inputs.get(index);
  }

  /**
   * The dtype that is worked on: that of the first input (for WHERE, the second), else the
   * result's.
   */
  public DType dtype() {
    return (inputs.isEmpty() || code == OpCode.WHERE ? result() : inputs.get(0)).dtype();
  }

  /** The attributes, as the class that the code names. */
  public <A extends Attributes> A attributes(Class<A> type) {
    return type.cast(attributes);
  }

  /** The axis of an operation that has {@link Attributes.Axis}. */
  public int axis() {
    return attributes(Attributes.Axis.class).axis();
  }

  /** The axes of an operation that has {@link Attributes.Axes}. */
  public int[] axes() {
    List<Integer> axes = attributes(Attributes.Axes.class).axes();
    int[] plain = new int[axes.size()];
    Arrays.setAll(plain, axes::get);
    return plain;
  }

  @Override
  public String toString() {
    return code
        + " "
        + inputs
        + " -> "
        + (results.size() == 1 ? result() : results)
        + (attributes instanceof Attributes.None ? "" : " " + attributes);
  }
}
