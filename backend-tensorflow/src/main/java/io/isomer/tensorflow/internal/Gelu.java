package io.isomer.tensorflow.internal;

/** GELU, lowered whole so that its kernels write over each other's results. */
final class Gelu {
  private static final double LINEAR = 2 * Math.sqrt(2 / Math.PI);
  private static final double CUBIC = 0.044715 * LINEAR;

  /** Past this the gate is flat, and the powers of x in its derivative would only overflow. */
  private static final double FLAT = 100;

  /** Past this square of x, the normal distribution function is 0 or 1 in float32. */
  private static final double SETTLED = 225;

  private Gelu() {}

  /**
   * Of float32. The CPU's Erfc kernel is not vectorized, and Erf cancels in the left tail. So the
   * normal distribution function is the sigmoid of its logit, which is x times the root of a
   * rational function of x². That was fitted within the specification's bound, and is in factors,
   * to take few kernels.
   */
  static Node exact(Node x) {
    if (x.builder().isFused() || x.builder().device.gpu()) {
      return x.apply("Mul", x.real(-Math.sqrt(0.5)))
          .apply("Erfc")
          .apply("Mul", x.real(0.5))
          .apply("Mul", x);
    }
    Node s = x.apply("Square").apply("Minimum", x.real(SETTLED));
    Node below =
        quadratic(s, -5.75624824, 8.55554518 * 8.55554518)
            .apply("Mul", s.apply("AddV2", x.real(98.452167187)));
    return quadratic(s, -57.649125830, -45.830812695 * 45.830812695)
        .apply("Mul", quadratic(s, -5.008477733, 7.860556749 * 7.860556749))
        .apply("RealDiv", below)
        .apply("Mul", x.real(0.250914383))
        .apply("Sqrt")
        .apply("Mul", x)
        .apply("Sigmoid")
        .apply("Mul", x);
  }

  private static Node quadratic(Node s, double vertex, double least) {
    return s.apply("SquaredDifference", s.real(vertex)).apply("AddV2", s.real(least));
  }

  /** (1 + tanh(u)) / 2 is sigmoid(2u), which does not cancel. */
  static Node byTanh(Node x) {
    return oddCubic(x, x.apply("Square"), CUBIC).apply("Sigmoid").apply("Mul", x);
  }

  static Node gradient(Node input, Node cotangent) {
    Node x = input.apply("Maximum", input.real(-FLAT)).apply("Minimum", input.real(FLAT));
    Node square = x.apply("Square");
    Node gate = oddCubic(x, square, CUBIC).apply("Sigmoid");
    return gate.apply("SigmoidGrad", oddCubic(x, square, 3 * CUBIC))
        .apply("AddV2", gate)
        .apply("Mul", cotangent);
  }

  private static Node oddCubic(Node x, Node square, double cubic) {
    return square.apply("Mul", x.real(cubic)).apply("AddV2", x.real(LINEAR)).apply("Mul", x);
  }
}
