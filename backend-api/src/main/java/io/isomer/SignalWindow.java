package io.isomer;

/** The periodic windows of {@code stft} and {@code istft}. */
public enum SignalWindow {
  /** A cosine that falls to 0. */
  HANN,
  /** A cosine that falls to 0.08. */
  HAMMING
}
