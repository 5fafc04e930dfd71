/** Random programs, compared between backends step by step. */
@NullMarked
package io.isomer.conformance.internal.fuzz;

import org.jspecify.annotations.NullMarked;
