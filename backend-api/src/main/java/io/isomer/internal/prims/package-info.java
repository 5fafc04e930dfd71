/**
 * One definition for each op code: its result types, decomposition, VJP rule and batching rule.
 * {@code Definitions} says which file defines each code.
 */
@NullMarked
package io.isomer.internal.prims;

import org.jspecify.annotations.NullMarked;
