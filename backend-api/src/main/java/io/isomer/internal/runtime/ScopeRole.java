package io.isomer.internal.runtime;

/** Why a scope was opened. */
public enum ScopeRole {
  /** By the user, or for work whose tensors nothing can capture. */
  PLAIN,
  /** Around a user's function that a transform runs. */
  FUNCTION,
  /** Around the whole life of a transform's tape. */
  TAPE
}
