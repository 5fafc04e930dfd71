/** Checks and records cases on a backend. */
@NullMarked
package io.isomer.conformance.internal.run;

import org.jspecify.annotations.NullMarked;
