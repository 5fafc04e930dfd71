package io.isomer.internal.prims;

import io.isomer.internal.runtime.Value;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/**
 * The vector-Jacobian product of an op. It is made of ops itself, so it has gradients too.
 *
 * @param saves what a tape must keep for it
 * @param rule does the work that all inputs share, and gives the cotangent of each on demand. The
 *     tape sums that over broadcast axes, and casts it. Complex numbers are not conjugated, as in
 *     JAX.
 */
public record Vjp(Saves saves, Function<VjpContext, IntFunction<Value>> rule) {
  /** For an op that is itself a gradient: a tape differentiates its decomposition. */
  public static final Vjp OF_DECOMPOSITION =
      new Vjp(
          Saves.INPUTS,
          s -> {
            throw new AssertionError("the tape runs the decomposition");
          });

  /** Computes the cotangent of one input. */
  @FunctionalInterface
  interface PerInput {
    Value of(VjpContext s, int input);
  }

  static Vjp vjp(Saves saves, PerInput rule) {
    return new Vjp(saves, s -> input -> rule.of(s, input));
  }

  /**
   * The values that a VJP rule reads, given which inputs the tape knows. Indices and masks are
   * always kept.
   */
  public enum Saves {
    NOTHING,
    INPUTS,
    RESULT,
    EVERYTHING,
    /** For a product, each factor's cotangent needs only the other. */
    OTHER_INPUT,
    /** The second input, and for its own cotangent the result. */
    DIVISOR,
    FIRST_INPUT;

    public boolean input(int input, IntPredicate known) {
      return switch (this) {
        case NOTHING, RESULT -> false;
        case INPUTS, EVERYTHING -> true;
        case OTHER_INPUT -> known.test(1 - input);
        case DIVISOR -> input == 1;
        case FIRST_INPUT -> input == 0;
      };
    }

    public boolean result(IntPredicate known) {
      return this == RESULT || this == EVERYTHING || (this == DIVISOR && known.test(1));
    }
  }
}
