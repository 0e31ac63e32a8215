/** Chromium, and notebooks that try to run and load things in it. */
import { type Browser, chromium } from "playwright-core";
import { code, display, markdown, notebook, PNG, ran, stream } from "../support/fixtures.ts";
import { CHROMIUM } from "../support/places.ts";

const FLAGS = [
  ...["--disable-gpu", "--disable-quic", "--no-first-run"],
  ...["--disable-background-networking", "--disable-component-update", "--disable-sync"],
];

export function startBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: CHROMIUM, args: FLAGS });
}

/** A server on loopback that answers everything with one page, and notes what was asked of it. */
export function startServer(page = "") {
  const requests: string[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    requests.push(new URL(request.url).pathname);
    return new Response(page, { headers: { "content-type": "text/html" } });
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, requests, [Symbol.asyncDispose]: () => server.shutdown() };
}

/** Each script tells the server at `url` that it ran, and each address points there. */
export function activeHtml(url: string): string {
  const tell = (name: string) => `fetch('${url}/${name}')`;
  return `<b>visible words</b>
    <script>${tell("script")}</script><script src="${url}/script-src"></script>
    <img src="${url}/img" srcset="${url}/srcset 2x"><img src="data:," onerror="${tell("onerror")}">
    <img src="data:image/png;base64,${PNG}" onload="${tell("onload")}">
    <iframe src="${url}/iframe"></iframe><iframe srcdoc="<img src='${url}/srcdoc'>"></iframe>
    <link rel="stylesheet" href="${url}/link"><style>@import "${url}/import"; main { display: none }</style>
    <p style="background-image: url(${url}/style); position: fixed; inset: 0">styled</p>
    <table background="${url}/background"><tr><td>cell</td></tr></table>
    <video poster="${url}/poster" src="${url}/video"></video><object data="${url}/object"></object>
    <a href="${url}/href" ping="${url}/ping">link</a><a href="javascript:${tell("href-script")}">link</a>
    <input autofocus onfocus="${tell("onfocus")}"><details open ontoggle="${tell("ontoggle")}"></details>
    ${activeSvg(url)}
    <math><mtext><table><mglyph><style><img src="${url}/in-math"></style></mglyph></table></mtext></math>
    </article></figure></section></details></main><meta http-equiv="refresh" content="1; url=${url}/refresh"><!--`;
}

function activeSvg(url: string): string {
  return `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="fetch('${url}/svg-onload')">` +
    `<script>fetch('${url}/svg-script')</script><image href="${url}/svg-image" width="9" height="9"/></svg>`;
}

/** Active content in every place that the page shows. Versions differ in some cells, and not in others. */
export function activeNotebook(url: string, version: number): string {
  const html = activeHtml(url);
  const prose = `# ${
    html.replaceAll("\n", " ")
  }\n\n![plot](${url}/markdown) ![own](attachment:a.svg) [link](${url}/md-link)
$\\href{${url}/math}{x} \\includegraphics{${url}/math-image}$\n\n${html}`;
  const attachments = { "a.svg": { "image/svg+xml": btoa(activeSvg(url)) } };
  const cells = (mark: string) => [
    markdown(`${mark} ${version * mark.length}\n\n${prose}`, { attachments }),
    ran(
      `${html}\n# ${mark}`,
      display({ "text/html": `<i>${version * mark.length}</i>${html}` }),
      display({ "image/svg+xml": activeSvg(url).replace("9", `${9 + version * mark.length}`) }),
      display({ "text/markdown": prose }),
      display({ "application/javascript": `fetch('${url}/javascript')` }),
      stream(html + version * mark.length),
    ),
  ];
  const added = version > 1 ? [markdown(prose), { ...code("odd"), cell_type: html }] : [];
  const last = code(`last = ${version}`, { metadata: { [html]: version } });
  return notebook([...cells(""), ...cells("changed"), ...added, last], { metadata: { title: html + version } });
}
