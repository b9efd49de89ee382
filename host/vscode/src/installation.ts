// Finds Tick32, or says how to install it and waits for that.
import { dirname } from "node:path";
import {
  ConfigurationTarget,
  Disposable,
  type Event,
  EventEmitter,
  extensions,
  type Uri,
  window,
  workspace,
} from "vscode";
import { firstWithTick32, ofEnvironment, ofProject, ofSetting, onPath } from "./places";

const SETTING = "tick32.environment";
const LOOK_AGAIN_MS = 2000;
const CHOOSE = "Choose Its Folder";
const HOW_TO_INSTALL =
  'Run "pip install ." in a clone of Tick32, or "pip install git+URL" with its address (it is ' +
  "not on PyPI). A .venv in the open folder is found by itself.";

/** The part of the Python extension's interface that we use. */
interface Python {
  environments?: {
    getActiveEnvironmentPath(resource?: Uri): { path: string };
    onDidChangeActiveEnvironmentPath: Event<unknown>;
  };
}

export class Installation {
  /** Of its commands. There is none until the workspace is trusted, so nothing can be started. */
  folder: string | undefined;
  private readonly changes = new EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private python: Promise<Python["environments"]> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly subscriptions: Disposable[]) {
    subscriptions.push(
      workspace.onDidGrantWorkspaceTrust(() => this.require()),
      workspace.onDidChangeWorkspaceFolders(() => this.look()),
      workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration(SETTING) && this.require(),
      ),
      new Disposable(() => clearTimeout(this.timer)),
    );
  }

  /** Its folder. If there is none, the user is told what to do. */
  async require(): Promise<string | undefined> {
    await this.look();
    if (!this.folder && workspace.isTrusted) void this.explain();
    return this.folder;
  }

  private async look(): Promise<void> {
    if (!workspace.isTrusted) return;
    const folder = firstWithTick32(await this.candidates());
    clearTimeout(this.timer);
    if (!folder) this.timer = setTimeout(() => this.look(), LOOK_AGAIN_MS);
    if (folder === this.folder) return;
    this.folder = folder;
    this.changes.fire();
  }

  private async candidates(): Promise<string[]> {
    const projects = workspace.workspaceFolders?.map(({ uri }) => uri) ?? [];
    const paths = projects.map(({ fsPath }) => fsPath);
    if (setting()) return ofSetting(setting(), paths);
    this.python ??= this.askPython();
    const chosen = (await this.python)?.getActiveEnvironmentPath(projects[0]).path;
    return [...(chosen ? ofEnvironment(chosen) : []), ...paths.flatMap(ofProject), ...onPath()];
  }

  private async askPython(): Promise<Python["environments"]> {
    const python = await extensions
      .getExtension<Python>("ms-python.python")
      ?.activate()
      .then(undefined, () => {});
    python?.environments?.onDidChangeActiveEnvironmentPath(
      () => this.look(),
      null,
      this.subscriptions,
    );
    return python?.environments;
  }

  private async explain(): Promise<void> {
    const problem = setting()
      ? `Tick32 is not in the folder that the setting ${SETTING} names.`
      : "Tick32 was not found.";
    // A file from anywhere can be opened alone, so what lies beside it runs only with consent.
    const file = window.activeTextEditor?.document.uri.fsPath;
    const beside = file && firstWithTick32(ofProject(dirname(file)));
    const offers = beside ? ["Use the One Beside This File", CHOOSE] : [CHOOSE];
    const answer = await window.showWarningMessage(`${problem} ${HOW_TO_INSTALL}`, ...offers);
    const chosen = answer === CHOOSE ? await chooseFolder() : answer && beside && dirname(beside);
    if (!chosen) return;
    const settings = workspace.getConfiguration();
    const isLocal = settings.inspect(SETTING)?.workspaceValue !== undefined;
    await settings.update(
      SETTING,
      chosen,
      isLocal ? ConfigurationTarget.Workspace : ConfigurationTarget.Global,
    );
  }
}

function setting(): string {
  return String(workspace.getConfiguration().get(SETTING) ?? "").trim();
}

async function chooseFolder(): Promise<string | undefined> {
  const title = "The Python environment that has Tick32, or the folder that holds its .venv";
  const chosen = await window.showOpenDialog({
    title,
    canSelectFolders: true,
    canSelectFiles: false,
  });
  return chosen?.[0]?.fsPath;
}
