package io.isomer;

/** An argument of an element-wise operation: a {@link Tensor} or a {@link Literal}. */
public sealed interface Operand permits Tensor, Literal {}
