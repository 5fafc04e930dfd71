/**
 * What each operation means: its checks, its result type and its ops. Definitions call each other.
 */
@NullMarked
package io.isomer.internal.ops;

import org.jspecify.annotations.NullMarked;
