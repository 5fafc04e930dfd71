package io.isomer.conformance.internal.ops;

import io.isomer.DType;
import io.isomer.Scope;
import io.isomer.conformance.internal.data.FloatFormat;
import io.isomer.conformance.internal.data.Tolerance;
import java.util.function.ToDoubleFunction;

/**
 * How far the results of two backends may be apart. Results that are not floats are exact.
 *
 * @param description the bound, in the specification's terms
 * @param terms the most terms that a sum inside one element of the result has
 * @param formula the tolerance of a result that is made of floats
 */
public record Bound(String description, ToDoubleFunction<Arguments> terms, Formula formula) {
  /** Works out a tolerance. It may compute on the call's backend. */
  @FunctionalInterface
  interface Formula {
    /** With {@code flushing}, one of the backends may take a subnormal partial result as zero. */
    Tolerance of(FinishedCall call, Precision precision, boolean flushing);
  }

  Bound(String description, Formula formula) {
    this(description, arguments -> 1, formula);
  }

  /** The tolerance for the first result of a call. */
  public Tolerance tolerance(FinishedCall call, boolean flushing) {
    if (!call.computes()) {
      return Tolerance.BITS;
    }
    DType dtype = call.result().dtype();
    if (!FloatFormat.covers(dtype) || call.result().size() == 0) {
      return Tolerance.EXACT;
    }
    Scope scope = call.backend().scope();
    try (scope) {
      return formula.of(call, new Precision(dtype), flushing);
    }
  }
}
