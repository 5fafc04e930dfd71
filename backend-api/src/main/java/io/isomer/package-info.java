/**
 * Isomer's tensor API. {@link io.isomer.Backends#load()} starts a {@link io.isomer.Backend}, whose
 * methods create tensors and compute with them.
 */
@NullMarked
package io.isomer;

import org.jspecify.annotations.NullMarked;
