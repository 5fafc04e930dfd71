/** The pure-Java backend. Load it with {@code Backends.load("reference")}. */
@NullMarked
package io.isomer.reference;

import org.jspecify.annotations.NullMarked;
