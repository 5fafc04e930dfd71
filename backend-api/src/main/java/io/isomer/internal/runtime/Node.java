package io.isomer.internal.runtime;

/**
 * The identity of a tensor, which its handles share. Storage cannot be that, since a view or a
 * stopped gradient may have the same.
 */
public final class Node {}
