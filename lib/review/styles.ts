/** The review's look. The browser or the chat picks light or dark, and the width picks one column or two. */
export const STYLES: string = `
:root {
  color-scheme: light dark;
  --page: light-dark(#fff, #11151b);
  --panel: light-dark(#f5f7f9, #1a2029);
  --line: light-dark(#d5dbe2, #343d49);
  --text: light-dark(#1d2430, #e2e8f0);
  --dim: light-dark(#5b6675, #9aa6b6);
  --red: light-dark(#b3232f, #ff8f8f);
  --green: light-dark(#14733a, #6fdc92);
  --blue: light-dark(#1559b7, #85b8ff);
  --amber: light-dark(#855a00, #f0c05a);
  --violet: light-dark(#7137c8, #cfa8ff);
  --old: light-dark(#ffeeed, #38191d);
  --old-word: light-dark(#ffc4c0, #78292f);
  --new: light-dark(#e6fbec, #122e1d);
  --new-word: light-dark(#a5ecba, #1c5a34);
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.5 system-ui, sans-serif }
main { max-width: 1600px; margin: auto; padding: 12px 16px }
main > header { display: flex; flex-wrap: wrap; gap: 4px 14px; align-items: baseline; overflow-wrap: anywhere }
main > header label { margin-left: auto; color: var(--dim); cursor: pointer }
main:has(#outputs:not(:checked)) .outputs { display: none }
h1 { margin: 0; font-size: 18px }
code, pre { font: 12.5px/20px var(--mono) }
summary { cursor: pointer }
.note, .keys, .warning { margin: 0; padding: 4px 12px; color: var(--dim); font-size: 13px; overflow-wrap: anywhere }
.warning { color: var(--amber); font-weight: 600 }
.keys { color: var(--text) }

.notebook { margin-top: 10px }
.notebook > summary {
  position: sticky; top: 0; z-index: 1; padding: 8px 0; margin-bottom: 6px;
  background: var(--page); border-bottom: 1px solid var(--line); overflow-wrap: anywhere;
}
.notebook > summary h2 { display: inline; margin: 0 10px 0 0; font: 600 14px var(--mono) }
.notebook > summary .badge { margin-right: 10px }
.tally { color: var(--dim) }
.badge { padding: 0 8px; border: 1px solid; border-radius: 10px; color: var(--dim); font-size: 12px }
.badge.added { color: var(--green) }
.badge.removed { color: var(--red) }
.badge.source { color: var(--blue) }
.badge.results { color: var(--amber) }
.badge.moved { color: var(--violet) }
.section { margin-left: auto; color: var(--dim); font-size: 12px }

.fold { margin: 8px 0 }
.fold > summary { padding: 2px 12px; color: var(--dim); font-size: 13px }
.fold > summary .section { margin-left: 12px; font-style: italic }
.cell { margin: 8px 0; border: 1px solid var(--line); border-radius: 6px; overflow: hidden }
.cell.added { border-left: 3px solid var(--green) }
.cell.removed { border-left: 3px solid var(--red) }
.cell > header {
  display: flex; flex-wrap: wrap; gap: 2px 8px; align-items: baseline; padding: 4px 12px;
  background: var(--panel); border-bottom: 1px solid var(--line); color: var(--dim); font-size: 13px;
}
.cell > header b { color: var(--text) }
.cell > .keys, .cell > .outputs { border-top: 1px solid var(--line) }
.gap > summary, details.outputs > summary { padding: 1px 12px; color: var(--dim); font-size: 12px }
.gap > summary { background: var(--panel) }

.lines > pre, .block > pre {
  position: relative; min-height: 20px; margin: 0; padding: 0 8px 0 60px;
  white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4;
}
.lines pre::before {
  content: attr(data-line) "  "; position: absolute; left: 0; width: 54px;
  color: var(--dim); text-align: right; white-space: pre;
}
.lines pre.old { background: var(--old); --word: var(--old-word) }
.lines pre.new { background: var(--new); --word: var(--new-word) }
.lines pre.old::before { content: attr(data-line) " -" }
.lines pre.new::before { content: attr(data-line) " +" }
.lines .same > pre { background: none; opacity: .8 }
.lines .same > pre::before { content: attr(data-line) "  " }
.lines .same > .old { display: none }
.lines mark { border-radius: 2px; background: var(--word); color: var(--text) }
.text, .error { max-height: 480px; overflow: auto }
.error { background: var(--old) }
.text pre.same, .error pre.same { padding-left: 12px }
.text pre.same::before, .error pre.same::before { content: none }

.sides { display: grid; grid-auto-columns: minmax(0, 1fr) }
.sides figure { margin: 0; min-width: 0 }
.sides figcaption { padding: 1px 12px; font-size: 12px; font-weight: 600 }
.sides > .old { --word: var(--old-word) }
.sides > .new { --word: var(--new-word) }
.sides > .old > figcaption { background: var(--old); color: var(--red) }
.sides > .new > figcaption { background: var(--new); color: var(--green) }
.plot { display: block; max-width: calc(100% - 24px); margin: 8px 12px; background: #fff }
.plots nav { display: flex; flex-wrap: wrap; gap: 0 12px; padding: 0 8px 4px; color: var(--dim); font-size: 12px }
.plots label { display: flex; gap: 2px; align-items: center; cursor: pointer }
.plots input { margin: 0 3px }
.plots:not(:has([value=beside]:checked)) figure { grid-area: 1 / 1 }
.plots:has([value=blink]:checked) .new { background: var(--page); animation: blink 1.6s step-end infinite }
.plots:has([value=difference]:checked) figcaption { display: none }
.plots:has([value=difference]:checked) .new { mix-blend-mode: difference }
.plots .sides { isolation: isolate }
@keyframes blink { 50% { opacity: 0 } }

@media (min-width: 860px) {
  .block { display: grid; grid-template-columns: 1fr 1fr; grid-auto-flow: dense }
  .block > .old { grid-column: 1 }
  .block > .new { grid-column: 2 }
  .block > .note { grid-column: 1 / 3 }
  .lines .same > .old { display: block }
  .split { background: linear-gradient(var(--line), var(--line)) 50% / 1px 100% no-repeat }
}
@media (min-width: 640px) {
  .sides { grid-auto-flow: column; column-gap: 1px }
}

.rich { max-height: 720px; padding: 8px 12px; overflow: auto; contain: paint; overflow-wrap: break-word }
.rich > :first-child { margin-top: 0 }
.rich > :last-child { margin-bottom: 0 }
.rich :is(h1, h2, h3, h4) { margin: 12px 0 6px }
.rich h1 { font-size: 22px }
.rich h2 { font-size: 18px }
.rich p { margin: 8px 0 }
.rich a { color: var(--blue); text-decoration: underline dotted }
.rich img { max-width: 100%; background: #fff }
.rich pre { white-space: pre-wrap }
.rich code { padding: 1px 3px; border-radius: 3px; background: var(--panel) }
.rich pre > code { display: block; padding: 8px }
.rich blockquote { margin: 8px 0; padding-left: 12px; border-left: 3px solid var(--line); color: var(--dim) }
.rich math[display=block] { margin: 8px 0 }
.rich table { border-collapse: collapse; font-size: 12.5px; font-variant-numeric: tabular-nums }
.rich :is(td, th) { padding: 2px 8px; border-bottom: 1px solid var(--line) }
.outputs .rich :is(td, th) { text-align: right }
.rich [style*=background-color] { color: #1d2430 }
.rich [data-changed] { background: var(--word) }
.rich [data-absent] { padding: 0 6px; border: 1px dashed var(--line); color: var(--dim); font-size: 12px }

.hljs-keyword, .hljs-literal, .hljs-meta { color: var(--violet) }
.hljs-string, .hljs-regexp, .hljs-code, .hljs-link { color: var(--blue) }
.hljs-number, .hljs-built_in, .hljs-type, .hljs-bullet { color: var(--amber) }
.hljs-title, .hljs-section, .hljs-strong { font-weight: 600 }
.hljs-comment, .hljs-quote { color: var(--dim); font-style: italic }
`;
