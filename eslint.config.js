import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  // The page includes these as plain scripts.
  { files: ["rps_widgets/dashboard/template/*.js"], languageOptions: { sourceType: "script" } },
];
