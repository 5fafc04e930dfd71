package io.isomer.internal.runtime;

import java.util.function.Consumer;

/**
 * How to report an invalid value that an engine has found.
 *
 * @param call the public call that the op is part of
 * @param report finds the invalid value in the user's own argument, and throws
 */
public record ValueCheck(String call, Consumer<Value> report) {}
