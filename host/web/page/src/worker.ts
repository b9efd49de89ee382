// The static form's Python: Pyodide, with one service in it. host/web/export/ makes what it loads.

import { unzipSync } from "fflate";

type Part = "loader" | "glue" | "wasm" | "stdlib" | "numpy" | "tick32" | "pytest" | "labs";
type Answer = (request: string) => string;

interface Manifest {
  parts: Record<Part, { file: string; bytes: number }>;
  home: string;
  labs: Record<string, string>;
  lock: unknown;
}

interface Pyodide {
  FS: {
    mkdirTree(path: string): void;
    writeFile(path: string, data: Uint8Array, options: { canOwn: boolean }): void;
  };
  _module: {
    _emscripten_stack_get_current(): number;
    _PyThreadState_Get(): number;
    _PyUnstable_ThreadState_SetStackProtection(thread: number, low: number, bytes: number): number;
  };
  runPython(code: string): (home: string, labs: string, tell: (line: string) => void) => Answer;
}

const RUNTIME = new URL("runtime/", location.href).href;
const IS_FOR_JOBS = new URLSearchParams(location.search).has("job");
const DOWNLOADED = 0.9; // of the progress; the rest is Python's start
const STACK_BYTES = 160 * 1024; // our code needs under half of it, and Chromium overflows at 192

const START = `
def start(home, labs, tell):
    import json, sys
    from pathlib import Path

    sys.path[0] = home  # in place of the current folder, which may come to hold a student's files
    sys.dont_write_bytecode = True
    from host.web.service.answers import PageService

    return PageService({name: Path(folder) for name, folder in json.loads(labs).items()}, tell).answer

start
`;

class DownloadFailed extends Error {}

const fromServer = fetch.bind(self);
const waiting: string[] = [];
let answer: Answer | undefined;
let hasFailed = false;

function fail(error: unknown): void {
  if (hasFailed) return;
  hasFailed = true;
  console.error(error);
  let failed = "Python could not start. It needs a recent browser, and some free memory.";
  if (answer) failed = "Python stopped unexpectedly, perhaps for lack of memory.";
  if (error instanceof DownloadFailed) {
    failed = "Python could not be downloaded. Check your connection, then reload the page.";
  }
  postMessage({ failed });
}

function downloading<T>(work: Promise<T>): Promise<T> {
  return work.catch((cause) => {
    const error = new DownloadFailed("a part of the site is missing or damaged", { cause });
    fail(error); // now, since Pyodide would only log it and wait for ever
    throw error;
  });
}

async function download(file: string, cache: RequestCache = "default") {
  const response = await fromServer(RUNTIME + file, { cache });
  if (!response.ok || !response.body) throw new Error(`${file}: status ${response.status}`);
  return response.body;
}

/** Gives a function that downloads and inflates one of `wanted`, and reports on them all. */
function packReader(manifest: Manifest, wanted: Part[]) {
  const total = wanted.reduce((sum, part) => sum + manifest.parts[part].bytes, 0);
  let received = 0;
  let reported = 0;
  const count = (bytes: number) => {
    received += bytes;
    const loading = Math.floor(100 * DOWNLOADED * Math.min(1, received / total)) / 100;
    if (loading > reported && !hasFailed) postMessage({ loading });
    reported = loading;
  };
  const read = async (part: Part) => {
    const counter = new TransformStream<BufferSource, BufferSource>({
      transform(piece, stream) {
        count(piece.byteLength);
        stream.enqueue(piece);
      },
    });
    const body = await download(manifest.parts[part].file);
    const inflated = body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return new Response(inflated).arrayBuffer();
  };
  return (part: Part) => downloading(read(part));
}

async function startPyodide(
  manifest: Manifest,
  wasm: Promise<ArrayBuffer>,
  stdlib: Promise<ArrayBuffer>,
): Promise<Pyodide> {
  const script = (part: Part) => downloading(import(RUNTIME + manifest.parts[part].file));
  const [loader, glue] = await Promise.all([script("loader"), script("glue")]);

  // Pyodide takes these two only by fetching them. Nothing in Python has a use for the network.
  self.fetch = async (url) => {
    if (String(url).endsWith("python_stdlib.zip")) return new Response(await stdlib);
    if (!String(url).endsWith("pyodide.asm.wasm")) throw new TypeError("there is no network here");
    return new Response(await wasm, { headers: { "Content-Type": "application/wasm" } });
  };
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (source, imports) => {
    const instance = instantiate(source, imports);
    instance.catch(fail); // Pyodide would only log it
    return instance;
  };
  return loader.loadPyodide({
    indexURL: RUNTIME,
    packageBaseUrl: RUNTIME,
    lockFileContents: manifest.lock,
    createPyodideModule: glue.default,
    stdout: () => {},
  });
}

function install(pyodide: Pyodide, home: string, archive: ArrayBuffer): void {
  for (const [name, data] of Object.entries(unzipSync(new Uint8Array(archive)))) {
    const path = `${home}/${name}`;
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, data, { canOwn: true });
  }
}

/**
 * Python guards only the stack that lies in its memory. The browser's own is far smaller in a
 * worker, and its overflow is fatal. With less of the first, RecursionError comes in time.
 */
function limitRecursion({ _module: c }: Pyodide): void {
  const low = c._emscripten_stack_get_current() - STACK_BYTES;
  c._PyUnstable_ThreadState_SetStackProtection(c._PyThreadState_Get(), low, STACK_BYTES);
}

async function start(): Promise<void> {
  postMessage({ loading: 0 });
  // The browser tells nobody when it ends a worker, but it does let go of the worker's lock.
  void navigator.locks?.request(self.name, () => new Promise(() => postMessage({ locked: true })));
  const manifest: Manifest = await downloading(
    download("manifest.json", "no-cache").then((body) => new Response(body).json()),
  );
  const trees: Part[] = ["numpy", "tick32", ...(IS_FOR_JOBS ? (["pytest", "labs"] as const) : [])];
  const read = packReader(manifest, ["wasm", "stdlib", ...trees]);
  const [wasm, stdlib] = [read("wasm"), read("stdlib")];
  // The others come after those two, so that Python starts while they are on their way.
  const [pyodide, archives] = await Promise.all([
    startPyodide(manifest, wasm, stdlib),
    stdlib.then(() => Promise.all(trees.map(read))),
  ]);
  for (const archive of archives) install(pyodide, manifest.home, archive);
  limitRecursion(pyodide);
  const tell = (line: string) => postMessage(line);
  answer = pyodide.runPython(START)(manifest.home, JSON.stringify(manifest.labs), tell);
  postMessage({ loading: 1 });
  answerWaiting();
}

function answerWaiting(): void {
  if (!answer || hasFailed) return;
  try {
    for (const request of waiting.splice(0)) postMessage(answer(request));
  } catch (error) {
    fail(error);
  }
}

addEventListener("message", (event: MessageEvent<string>) => {
  waiting.push(event.data);
  answerWaiting();
});
start().catch(fail);
