/** The engine. DJL reaches it through its own interfaces; nothing here is API. */
@NullMarked
package io.isomer.djl.internal;

import org.jspecify.annotations.NullMarked;
