package io.isomer;

/** The decoding algorithm of {@code ctcDecode}. */
public enum CtcStrategy {
  /** The most likely class at each timestep. */
  GREEDY,
  /** The likeliest sequences of labels, over all their alignments. */
  BEAM_SEARCH
}
