package io.isomer.internal.runtime;

import java.util.function.Consumer;

/**
 * How to word an invalid value that an engine has met.
 *
 * @param call the public call that the step is part of
 * @param words finds the fault in the user's own argument, and throws
 */
public record ValueCheck(String call, Consumer<Value> words) {}
