package io.isomer;

import io.isomer.internal.calls.Calls;
import io.isomer.internal.ops.TrigonometryRules;

/**
 * Circular and hyperbolic functions, in radians. Part of {@link Backend}.
 *
 * <p>Where the result must be a float, integers give float32, or float64 from 64 bits. The tangent,
 * sinh, cosh and the six inverses take complex numbers too.
 */
public interface TrigonometricOps {
  /** The tangent. */
  default Tensor tan(Tensor x) {
    return Calls.run(this, "tan", x, TrigonometryRules::tan);
  }

  /** The inverse sine, from -π/2 to π/2. A real outside [-1, 1] gives NaN. */
  default Tensor arcsin(Tensor x) {
    return Calls.run(this, "arcsin", x, TrigonometryRules::arcsin);
  }

  /** The inverse cosine, from 0 to π. A real outside [-1, 1] gives NaN. */
  default Tensor arccos(Tensor x) {
    return Calls.run(this, "arccos", x, TrigonometryRules::arccos);
  }

  /** The inverse tangent, from -π/2 to π/2. */
  default Tensor arctan(Tensor x) {
    return Calls.run(this, "arctan", x, TrigonometryRules::arctan);
  }

  /** The angle of the point whose y is x1 and whose x is x2, from -π to π. */
  default Tensor arctan2(Operand x1, Operand x2) {
    return Calls.elementwise(this, "arctan2", TrigonometryRules::arctan2, x1, x2);
  }

  /** {@link #arctan2(Operand, Operand)} with a literal on the right. */
  default Tensor arctan2(Tensor x1, Number x2) {
    return arctan2(x1, Literal.of(x2));
  }

  /** The hyperbolic sine. */
  default Tensor sinh(Tensor x) {
    return Calls.run(this, "sinh", x, TrigonometryRules::sinh);
  }

  /** The hyperbolic cosine. */
  default Tensor cosh(Tensor x) {
    return Calls.run(this, "cosh", x, TrigonometryRules::cosh);
  }

  /** The inverse hyperbolic sine. */
  default Tensor arcsinh(Tensor x) {
    return Calls.run(this, "arcsinh", x, TrigonometryRules::arcsinh);
  }

  /** The inverse hyperbolic cosine. A real below 1 gives NaN. */
  default Tensor arccosh(Tensor x) {
    return Calls.run(this, "arccosh", x, TrigonometryRules::arccosh);
  }

  /** The inverse hyperbolic tangent. A real outside [-1, 1] gives NaN. */
  default Tensor arctanh(Tensor x) {
    return Calls.run(this, "arctanh", x, TrigonometryRules::arctanh);
  }

  /** {@code sqrt(x1² + x2²)}, without needless overflow. */
  default Tensor hypot(Operand x1, Operand x2) {
    return Calls.elementwise(this, "hypot", TrigonometryRules::hypot, x1, x2);
  }

  /** {@link #hypot(Operand, Operand)} with a literal on the right. */
  default Tensor hypot(Tensor x1, Number x2) {
    return hypot(x1, Literal.of(x2));
  }

  /** Degrees as radians. */
  default Tensor deg2rad(Tensor x) {
    return Calls.run(this, "deg2rad", x, TrigonometryRules::deg2rad);
  }

  /** Radians as degrees. */
  default Tensor rad2deg(Tensor x) {
    return Calls.run(this, "rad2deg", x, TrigonometryRules::rad2deg);
  }

  /** The argument of each number, from -π to π. */
  default Tensor angle(Tensor x) {
    return Calls.run(this, "angle", x, TrigonometryRules::angle);
  }

  /** The complex numbers with these moduli and arguments. */
  default Tensor polar(Operand abs, Operand angle) {
    return Calls.elementwise(this, "polar", TrigonometryRules::polar, abs, angle);
  }

  /** {@link #polar(Operand, Operand)} with a literal on the right. */
  default Tensor polar(Tensor abs, Number angle) {
    return polar(abs, Literal.of(angle));
  }

  /** {@code sin(πx) / (πx)}, and 1 at 0. */
  default Tensor sinc(Tensor x) {
    return Calls.run(this, "sinc", x, TrigonometryRules::sinc);
  }
}
