// The rules' pages. A finding links to `taskdrift:/RULE.md`, and the text comes from the binary.
import { posix } from "node:path";
import { type Disposable, workspace } from "vscode";
import { type LanguageClient, RequestType } from "vscode-languageclient/node";

const RULE_PAGE = new RequestType<{ rule: string }, string | null, void>("taskdrift/rulePage");

export function providePages(currentClient: () => Promise<LanguageClient | undefined>): Disposable {
  return workspace.registerTextDocumentContentProvider("taskdrift", {
    async provideTextDocumentContent(uri) {
      const client = await currentClient();
      if (!client) throw new Error("This page comes from taskdrift's server, which is not running.");
      const name = posix.basename(uri.path, ".md");
      const page = await client.sendRequest(RULE_PAGE, { rule: name });
      // A rule's page also links to the rest of the manual, which the binary does not hold.
      return page ?? `Only the rules' pages are built in. Look for \`docs/${name}.md\` in taskdrift's repository.`;
    },
  });
}
