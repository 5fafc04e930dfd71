package io.isomer;

/** How {@code ctcDecode} looks for the labels. */
public enum CtcStrategy {
  /** The best class at each step. */
  GREEDY,
  /** The likeliest sequences of labels, over all their alignments. */
  BEAM_SEARCH
}
