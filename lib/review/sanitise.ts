/** The one gate through which a notebook's HTML reaches the page. */

/**
 * None of these runs or loads anything. The page's own frame is made of others (`section`, `figure`, `details` and so
 * on), so no end tag in a notebook can close it.
 */
const TAGS = [
  "a abbr b blockquote br caption center cite code dd del div dl dt em font h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark",
  "ol p pre s samp small span strike strong sub sup table tbody td tfoot th thead tr tt u ul var",
  "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt",
  "mstyle msub msubsup msup mtable mtd mtext mtr munder munderover",
].join(" ").split(" ");

const ATTRIBUTES = [
  "align alt color colspan height hidden rowspan start style title width data-changed data-absent",
  "accent display displaystyle fence form linethickness lspace mathvariant maxsize minsize movablelimits rspace",
  "scriptlevel separator stretchy symmetric",
].join(" ").split(" ");

const STYLE_PROPERTIES =
  "background-color color display font-family font-style font-weight text-align text-decoration white-space".split(" ");
/** Words, numbers and colours. No function but a colour's, so no address. */
const STYLE_VALUE = /^(?:[\w\s#%.,'"!-]+|(?:rgb|hsl)a?\([\d\s%.,/]+\))$/;

const IMAGE_DATA = /^data:image\/(?:png|jpeg|gif|webp|svg\+xml);base64,[\w+/=]*$/;

export type Sanitiser = (html: string) => string;

export async function loadSanitiser(): Promise<Sanitiser> {
  // The package is CommonJS, and its types do not tell that its default export is the whole of it.
  const { FilterXSS } = (await import("xss")).default as unknown as typeof import("xss");
  const filter = new FilterXSS({
    whiteList: Object.fromEntries(TAGS.map((tag) => [tag, ATTRIBUTES])),
    css: { whiteList: Object.fromEntries(STYLE_PROPERTIES.map((property) => [property, STYLE_VALUE])) },
    stripIgnoreTag: true,
    onIgnoreTagAttr: (tag, name, value) =>
      tag === "img" && name === "src" && IMAGE_DATA.test(value) ? `src="${value}"` : undefined,
  });
  return (html) => filter.process(html);
}
