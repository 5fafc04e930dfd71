package io.isomer.conformance.internal.ops;

import io.isomer.DType;
import io.isomer.conformance.internal.data.FloatFormat;

/** The specification's terms for one float or complex dtype. */
record Precision(DType dtype) {
  double eps() {
    return FloatFormat.of(dtype).epsilon();
  }

  double ftol() {
    return (dtype.isHalf() ? 2 : 8) * eps();
  }

  double tiny() {
    return FloatFormat.of(dtype).smallestNormal();
  }

  double epsAcc() {
    return accumulator().epsilon();
  }

  FloatFormat accumulator() {
    return dtype.isHalf() ? FloatFormat.FLOAT32 : FloatFormat.of(dtype);
  }

  /** The relative error of accumulating this many terms in any order. */
  double summing(double terms) {
    return (terms + 2) * accumulator().epsilon();
  }

  /**
   * The same for a plain sum, which stops growing at 1e-4 in float32, and in proportion in float64.
   */
  double cappedSumming(double terms) {
    return Math.min(summing(terms), 1e-4 * accumulator().epsilon() / FloatFormat.FLOAT32.epsilon());
  }

  /** The absolute error of this many partial results that underflow, and of the last rounding. */
  double underflow(double terms) {
    return (terms + 2) * accumulator().smallestNormal() + tiny() * eps();
  }
}
