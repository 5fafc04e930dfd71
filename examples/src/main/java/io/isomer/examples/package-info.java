/** A small layer library that runs on any backend, and a digit classifier made from it. */
@NullMarked
package io.isomer.examples;

import org.jspecify.annotations.NullMarked;
