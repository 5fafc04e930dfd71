package io.isomer.internal.runtime;

/** What a compiler must not do to the ops that a context runs. */
public enum OpFlag {
  /** Round them differently from eager execution. */
  EXACT,
  /** Reuse an earlier result for them, which would keep what {@code remat} means to free. */
  NO_CSE
}
