// This stands in for sanitize-html, which is large. ipywidgets uses that only for HTML in a
// widget's `description`, which none of ours has, so such a text is simply shown as text.

export default (text) => new Option(text).innerHTML;
