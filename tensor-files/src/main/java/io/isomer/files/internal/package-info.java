/** What the command line shares with this module. Not for users. */
@NullMarked
package io.isomer.files.internal;

import org.jspecify.annotations.NullMarked;
