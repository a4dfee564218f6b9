import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/*.min.js"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  // The page includes these as plain scripts.
  { files: ["rps_widgets/dashboard/template/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["bundle.js", "rps_widgets/site/web/build.js"], languageOptions: { globals: globals.node } },
  {
    files: ["rps_widgets/site/web/service-worker.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.serviceworker, BUILD: "readonly" } },
  },
];
