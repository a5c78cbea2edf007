// Starts `warplint lsp` for CUDA files. The server does the rest.
import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const settings = workspace.getConfiguration("warplint");
  client = new LanguageClient(
    "warplint",
    {
      command: settings.get<string>("path", "warplint"),
      args: ["lsp", ...settings.get<string[]>("arguments", [])],
    },
    {
      documentSelector: [
        { scheme: "file", language: "cuda-cpp" },
        { scheme: "file", language: "python" },
        { scheme: "file", pattern: "**/*.hip" },
      ],
      synchronize: {
        fileEvents: workspace.createFileSystemWatcher(
          "**/{compile_commands.json,.clang-tidy,*.cuh,*.h,*.hpp}",
        ),
      },
    },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
