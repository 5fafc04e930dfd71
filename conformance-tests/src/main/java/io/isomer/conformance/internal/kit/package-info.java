/** The checks of the JUnit kit: every case, and what values cannot show. */
@NullMarked
package io.isomer.conformance.internal.kit;

import org.jspecify.annotations.NullMarked;
