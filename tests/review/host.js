// A chat's side of a view, for a browser. The test gives it `callTool`, which reaches the real server.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

globalThis.showView = async ({ html, args, result }) => {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", width: 700 });
  document.body.replaceChildren(frame);
  const bridge = new AppBridge(null, { name: "host", version: "1" }, { serverTools: {} }, {
    hostContext: { theme: "dark" },
  });
  globalThis.bridge = bridge;
  bridge.oncalltool = (params) => globalThis.callTool(params);
  bridge.onsizechange = ({ height }) => frame.height = height;
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: args });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
};
