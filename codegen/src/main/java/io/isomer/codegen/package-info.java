/** Writes the public interfaces of backend-api from the definitions of its operations. */
@NullMarked
package io.isomer.codegen;

import org.jspecify.annotations.NullMarked;
