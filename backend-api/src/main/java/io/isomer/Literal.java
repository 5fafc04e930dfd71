package io.isomer;

import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * A single number, boolean or string as an {@link Operand}. Most operations also take a plain
 * {@link Number}; this class covers the other combinations.
 */
public final class Literal implements Operand {
  private final Object value;

  private Literal(Object value) {
    this.value = value;
  }

  /**
   * An integer or a float, by its Java type. {@link BigInteger} and {@link BigDecimal} work too.
   */
  public static Literal of(Number value) {
    return new Literal(value);
  }

  /** A bool. */
  public static Literal of(boolean value) {
    return new Literal(value);
  }

  /** A string. */
  public static Literal of(String value) {
    return new Literal(value);
  }

  /** The {@link Number}, {@link Boolean} or {@link String} itself. */
  public Object value() {
    return value;
  }

  @Override
  public String toString() {
    return String.valueOf(value);
  }
}
