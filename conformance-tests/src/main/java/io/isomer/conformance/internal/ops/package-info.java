/**
 * The one table of operations: how each is called, how exact it is, and how the fuzzer draws it.
 */
@NullMarked
package io.isomer.conformance.internal.ops;

import org.jspecify.annotations.NullMarked;
