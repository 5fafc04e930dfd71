package io.isomer.internal.dense;

/** A complex number. */
record Scalar(double re, double im) {
  static final Scalar ONE = of(1);

  static Scalar of(double real) {
    return new Scalar(real, 0);
  }

  Scalar plus(Scalar other) {
    return new Scalar(re + other.re, im + other.im);
  }

  Scalar minus(Scalar other) {
    return new Scalar(re - other.re, im - other.im);
  }

  Scalar times(Scalar other) {
    return new Scalar(re * other.re - im * other.im, re * other.im + im * other.re);
  }

  Scalar times(double factor) {
    return new Scalar(re * factor, im * factor);
  }

  Scalar over(double divisor) {
    return new Scalar(re / divisor, im / divisor);
  }

  Scalar over(Scalar divisor) {
    return divisor.im == 0 ? over(divisor.re) : times(divisor.phase().conj()).over(divisor.abs());
  }

  Scalar conj() {
    return new Scalar(re, -im);
  }

  double abs() {
    return im == 0 ? Math.abs(re) : Math.hypot(re, im);
  }

  /** Its direction, which for 0 is 1. */
  Scalar phase() {
    return abs() == 0 ? ONE : over(abs());
  }

  Scalar sqrt() {
    double angle = Math.atan2(im, re) / 2;
    return new Scalar(Math.cos(angle), Math.sin(angle)).times(Math.sqrt(abs()));
  }
}
