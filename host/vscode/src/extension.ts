import { delimiter } from "node:path";
import type { ExtensionContext } from "vscode";
import { offerDebugging } from "./debugging";
import { Installation } from "./installation";
import { serveLanguage } from "./language";
import { ScreenPanel } from "./screen";

export { stopLanguage as deactivate } from "./language";

export function activate(context: ExtensionContext): void {
  const installation = new Installation(context.subscriptions);
  const screen = new ScreenPanel(context);
  context.subscriptions.push(
    ...serveLanguage(installation),
    ...offerDebugging(installation, screen),
    ...screen.listen(),
    installation.onDidChange(() => offerInTerminals(context, installation.folder)),
  );
  void installation.require();
}

/** At the end of PATH, so that it hides none of the user's own commands. */
function offerInTerminals(context: ExtensionContext, folder: string | undefined): void {
  const variables = context.environmentVariableCollection;
  variables.persistent = false; // or it would outlast the trust in a folder
  variables.clear();
  if (folder) variables.append("PATH", delimiter + folder, { applyAtShellIntegration: true });
}
