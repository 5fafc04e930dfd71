package io.isomer.internal.autodiff;

import org.jspecify.annotations.Nullable;

/** One recorded entry of a tape. */
abstract class Entry {
  /** The number of tapes that had been opened when this was recorded. */
  final long tapesBefore = Recording.opened();

  /** The tape's marks on the inputs; null for an input that it does not know. */
  @Nullable TapeMark[] inputs;

  /** Its index on the tape, or -1 if it was made on another thread or backend. */
  int index = -1;

  Entry(@Nullable TapeMark[] inputs) {
    this.inputs = inputs;
  }

  int results() {
    return 1;
  }

  /** Passes the cotangents of its results on to its inputs. At least one is not null. */
  void backward(BackwardPass pass, @Nullable Cotangent[] cotangents) {}

  /** Frees its saved values, and drops its links to the entries before it. */
  void free() {
    inputs = new TapeMark[0];
  }

  /** A tensor or variable that is watched. */
  static final class Leaf extends Entry {
    Leaf() {
      super(new TapeMark[0]);
    }
  }

  /** A point where a gradient would be lost. A backward pass that reaches it throws. */
  static final class Cut extends Entry {
    final String why;

    /** For one made on another thread or backend: the number of entries that it may depend on. */
    final int after;

    Cut(@Nullable TapeMark[] inputs, String why, int after) {
      super(inputs);
      this.why = why;
      this.after = after;
    }
  }
}
