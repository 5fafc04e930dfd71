package io.isomer.internal.runtime;

/** What a compiler must not do to the steps that a context runs. */
public enum OpFlag {
  /** Round them in any other way than eager code does. */
  EXACT,
  /** Reuse an earlier result for them, which would keep what {@code remat} means to free. */
  NO_CSE
}
