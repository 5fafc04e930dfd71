/** The {@code isomer} command. Only {@link io.isomer.cli.Main} is public. */
@NullMarked
package io.isomer.cli;

import org.jspecify.annotations.NullMarked;
