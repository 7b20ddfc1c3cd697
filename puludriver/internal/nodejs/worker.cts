// Runs Pulumi programs one at a time, so that a case loads the Node.js SDK once and not for each operation.
// Each line of standard input is a Request, and gets one line on descriptor 3: the program's error as a JSON string.

import type * as FS from "node:fs";
import type * as Readline from "node:readline";
import type * as LanguageProto from "@pulumi/pulumi/proto/language_pb";
import type * as TypeScript from "typescript";

const fs: typeof FS = require("node:fs");
const readline: typeof Readline = require("node:readline");
const { LanguageServer }: ServerModule = require("@pulumi/pulumi/automation/server");
const { RunRequest }: typeof LanguageProto = require("@pulumi/pulumi/proto/language_pb");
const compiler: typeof TypeScript = require("typescript");

interface Request {
    program: string;
    monitor: string;
    project: string;
    stack: string;
    parallel: number;
    dryRun: boolean;
    config: Record<string, string>;
    secretKeys: string[];
}

// The Automation API runs inline programs with this class, which the package's declarations omit.
interface ServerModule {
    LanguageServer: new (program: () => Promise<unknown>) => {
        run(call: { request: LanguageProto.RunRequest }, callback: (error: Error | undefined) => void): void;
    };
}

type CompilableModule = NodeJS.Module & { _compile(source: string, path: string): void };

const replyDescriptor = 3;

// Type stripping cannot load a generated SDK, which must become CommonJS. TypeScript 7 has no API for that.
require.extensions[".ts"] = (module: NodeJS.Module, path: string): void => {
    const compilerOptions = { module: compiler.ModuleKind.CommonJS, target: compiler.ScriptTarget.ES2020 };
    (module as CompilableModule)._compile(compiler.transpileModule(fs.readFileSync(path, "utf8"), { compilerOptions }).outputText, path);
};

function runProgram(request: Request): Promise<string> {
    const message = new RunRequest()
        .setProject(request.project)
        .setStack(request.stack)
        .setParallel(request.parallel)
        .setMonitorAddress(request.monitor)
        .setDryrun(request.dryRun)
        .setConfigsecretkeysList(request.secretKeys);
    for (const [key, value] of Object.entries(request.config)) {
        message.getConfigMap().set(key, value);
    }
    const server = new LanguageServer(async () => require(request.program));
    const { promise, resolve } = Promise.withResolvers<string>();
    // When the engine cancels an operation, the SDK leaves promises pending, and a standalone program exits because its
    // event loop is empty. Standard input would keep this one's alive.
    const onEmptyEventLoop = (): void => resolve("the program exited with pending promises");
    process.once("beforeExit", onEmptyEventLoop);
    process.stdin.unref();
    server.run({ request: message }, (error) => resolve(error?.message ?? ""));
    return promise.finally(() => {
        process.off("beforeExit", onEmptyEventLoop);
        process.stdin.ref();
    });
}

async function serveRequests(): Promise<void> {
    // The server reports a failed program. Its other promises are rejected afterward.
    process.on("unhandledRejection", () => {});
    for await (const line of readline.createInterface({ input: process.stdin })) {
        fs.writeSync(replyDescriptor, JSON.stringify(await runProgram(JSON.parse(line) as Request)) + "\n");
    }
    process.exit(0); // This writes the compile cache.
}

void serveRequests();
