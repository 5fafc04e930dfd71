package io.isomer.cli;

import io.isomer.Backend;
import io.isomer.BackendInfo;
import io.isomer.BackendUnavailableException;
import io.isomer.Backends;
import io.isomer.spi.EngineProvider;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "backends",
    description = "Lists the backends, their versions and devices, and why one failed to load.",
    footer =
        """

      Examples:
        isomer backends
        isomer backends --jar my-backend.jar""")
final class BackendsCommand extends Subcommand {
  @Mixin final BackendFinder finder = new BackendFinder();

  @Override
  int run(Terminal terminal) throws IOException {
    Table table = new Table();
    for (EngineProvider provider : finder.providers()) {
      try (Backend backend = Backends.load(provider)) {
        BackendInfo info = backend.info();
        table.add(provider.name(), "version", info.version());
        table.add("", "devices", String.join(", ", info.devices()));
        table.add("", "subnormals", info.flushesSubnormals() ? "may be flushed to zero" : "kept");
        table.add("", "largest tensor", Terminal.count(info.maxTensorBytes(), "byte"));
        info.details().forEach((key, value) -> table.add("", key, value));
      } catch (BackendUnavailableException e) {
        table.add(provider.name(), "failed to load", String.valueOf(e.getMessage()));
      }
    }
    table.print(terminal.out());
    return Exit.AGREE;
  }
}
