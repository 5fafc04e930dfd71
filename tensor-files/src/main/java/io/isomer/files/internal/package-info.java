/** What the command line and the keras module share with this one. Not for users. */
@NullMarked
package io.isomer.files.internal;

import org.jspecify.annotations.NullMarked;
