package io.isomer.tensorflow.internal;

/** GELU by tanh, lowered whole so that its kernels write over each other's results. */
final class Gelu {
  private static final double LINEAR = 2 * Math.sqrt(2 / Math.PI);
  private static final double CUBIC = 0.044715 * LINEAR;

  /** Past this the gate is flat, and the powers of x in its derivative would only overflow. */
  private static final double FLAT = 100;

  private Gelu() {}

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
