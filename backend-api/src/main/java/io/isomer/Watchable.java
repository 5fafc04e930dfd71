package io.isomer;

/**
 * What a {@link Tape} can take a gradient with respect to: a {@link Tensor} or a {@link Variable}.
 */
public sealed interface Watchable permits Tensor, Variable {}
