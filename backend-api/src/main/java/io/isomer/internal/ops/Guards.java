package io.isomer.internal.ops;

import static io.isomer.internal.types.Checks.invalid;

import io.isomer.internal.host.Reader;
import io.isomer.internal.runtime.OpContext;
import io.isomer.internal.runtime.Value;
import io.isomer.spi.OpCode;
import io.isomer.spi.TensorType;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Checks that depend on values. In a trace each becomes an op, which is checked when the program
 * runs.
 */
public final class Guards {
  private Guards() {}

  /**
   * Has {@code check} throw if the witness is at fault.
   *
   * @param faults bools that tell the same without a read
   */
  static void require(Value witness, Supplier<Value> faults, Consumer<Value> check) {
    if (!witness.isTraced()) {
      check.accept(witness);
    } else if (witness.size() > 0) {
      Value valid = faults.get().flatten().reduce(OpCode.MAX, new int[] {0}, false).not();
      witness.context().checked(witness, check, () -> valid.unary(OpCode.ASSERT));
    }
  }

  /** Throws for the first index that lies outside a range. */
  static Consumer<Value> indexCheck(long least, long most, TensorType type, int axis) {
    return indices ->
        new Reader(indices)
            .firstOutside(least, most)
            .ifPresent(
                index -> {
                  throw invalid(
                      "index " + index + " is out of range for axis " + axis + " of " + type);
                });
  }

  static Value outside(Value integers, long least, long most) {
    Value wide = integers.asIndices();
    return wide.isLess(least).or(wide.constant(most).isLess(wide));
  }

  /** Throws if any of some bools holds. */
  static void throwIfAny(Value faults, String cause) {
    Value any = Reductions.any(faults, null, false);
    require(
        any,
        () -> any,
        known -> {
          if (known.context().untraced(() -> new Reader(known).booleans()[0])) {
            throw invalid(cause);
          }
        });
  }

  /**
   * Reads an integer that decides a shape. A trace allows that only if it comes from captured
   * tensors.
   */
  static long known(OpContext context, Supplier<Value> scalar) {
    return context.untraced(() -> new Reader(scalar.get()).longs()[0]);
  }

  /** Throws for a traced tensor whose values would decide a shape. */
  static Value readable(Value x) {
    if (x.isTraced()) {
      throw new IllegalStateException(
          x.context().call()
              + ": the shape of the result depends on the values of "
              + x.type()
              + ", which is being traced by compile: compute it outside");
    }
    return x;
  }
}
