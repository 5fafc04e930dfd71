/** Isomer's tensor API. Start from {@link io.isomer.Backends#load()}. */
@NullMarked
package io.isomer;

import org.jspecify.annotations.NullMarked;
