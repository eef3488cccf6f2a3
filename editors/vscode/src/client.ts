import { type CodeAction, type Command, type TextDocument, window } from "vscode";
import { CodeActionResolveRequest, LanguageClient } from "vscode-languageclient/node";
import { log, messageOf } from "./log";
import { saveWith } from "./saving";

export function createClient(command: string): LanguageClient {
  // Resolving is not told which document an action was offered in.
  const offeredIn = new WeakMap<CodeAction | Command, TextDocument>();
  const client: LanguageClient = new LanguageClient(
    "taskdrift",
    { command, args: ["server"] },
    {
      // To VS Code, any file named tasks.json is jsonc.
      documentSelector: ["markdown", "json", "jsonc", "yaml"].map((language) => ({ scheme: "file", language })),
      initializationOptions: { rulePages: true },
      outputChannel: log,
      middleware: {
        async provideCodeActions(document, range, context, token, next) {
          const actions = await next(document, range, context, token);
          for (const action of actions ?? []) offeredIn.set(action, document);
          return actions;
        },
        async resolveCodeAction(action) {
          const resolved = await resolve(client, action);
          const document = offeredIn.get(action);
          if (document && resolved?.edit) resolved.command = saveWith(document, resolved.edit);
          return resolved;
        },
      },
    },
  );
  return client;
}

/** The library's own request would say only that it failed, and hide the server's reason in the log. */
async function resolve(client: LanguageClient, action: CodeAction): Promise<CodeAction | undefined> {
  try {
    const asked = await client.code2ProtocolConverter.asCodeAction(action);
    const answer = await client.sendRequest(CodeActionResolveRequest.type, asked);
    return await client.protocol2CodeConverter.asCodeAction(answer);
  } catch (error) {
    void window.showWarningMessage(`taskdrift changed nothing: ${messageOf(error)}`);
    return undefined;
  }
}
