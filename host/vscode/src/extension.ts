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
  );
  void installation.require();
}
