package io.isomer.internal.runtime;

/** An operand of an element-wise operation: a tensor, or a literal that has no dtype yet. */
public sealed interface Input permits Value, Input.Literal {
  OpContext context();

  /**
   * A number, boolean or string.
   *
   * @param context the call that it was given to
   * @param value the literal itself
   */
  record Literal(OpContext context, Object value) implements Input {}
}
