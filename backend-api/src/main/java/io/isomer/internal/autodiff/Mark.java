package io.isomer.internal.autodiff;

/**
 * What one tape knows of a tensor.
 *
 * @param tape the tape
 * @param entry what made the tensor
 * @param slot which of that entry's results it is
 */
public record Mark(Recording tape, Entry entry, int slot) {}
