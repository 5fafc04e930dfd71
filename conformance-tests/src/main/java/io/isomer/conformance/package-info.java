/**
 * The conformance kit for a backend's author. Start from {@link
 * io.isomer.conformance.BackendConformance}.
 */
@NullMarked
package io.isomer.conformance;

import org.jspecify.annotations.NullMarked;
