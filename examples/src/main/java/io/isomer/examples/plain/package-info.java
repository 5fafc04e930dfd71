/**
 * A third backend, as small as it can be: only the primitives, one element at a time, and no
 * strings.
 */
@NullMarked
package io.isomer.examples.plain;

import org.jspecify.annotations.NullMarked;
