// Debugs a program with @vscode/debugadapter-testsupport, and prints what it saw.
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const [vmdbg, path] = process.argv.slice(2);
const client = new DebugClient(vmdbg, "--dap", "tick32");
const thread = { threadId: 1 };

async function go(command, reason, line) {
  const stop = client.assertStoppedLocation(reason, { path, line });
  await client.send(command, thread);
  return (await stop).body.stackFrames;
}

async function main() {
  client.defaultTimeout = 30000;
  await client.start();
  await client.hitBreakpoint({ program: path }, { path, line: 10 });
  const frames = await go("stepIn", "step", 17);
  const { scopes } = (await client.scopesRequest({ frameId: frames[0].id })).body;
  const { variables } = (await client.variablesRequest(scopes[0])).body;
  const code = await client.disassembleRequest({
    memoryReference: frames[0].instructionPointerReference,
    instructionCount: 1,
  });
  await go("stepOut", "step", 11);
  await go("next", "step", 12);
  const total = await client.evaluateRequest({ expression: "total", context: "watch" });
  await go("stepBack", "step", 11);
  await go("reverseContinue", "breakpoint", 10);
  await client.setBreakpointsRequest({ source: { path }, breakpoints: [] });
  const [exited] = await Promise.all([
    client.waitForEvent("exited"),
    client.waitForEvent("terminated"),
    client.continueRequest(thread),
  ]);
  await client.stop();
  return {
    frames: frames.map((frame) => frame.name),
    a0: variables.find((variable) => variable.name === "a0").value,
    total: total.body.result,
    instruction: code.body.instructions[0].instruction.replace(/ +/g, " "),
    exitCode: exited.body.exitCode,
  };
}

main().then((seen) => console.log(JSON.stringify(seen)));
