import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(js.configs.recommended, typescript.configs.strictTypeChecked, {
  languageOptions: { parserOptions: { project: "tsconfig.lint.json" } },
  rules: {
    eqeqeq: ["error", "always", { null: "ignore" }],
    // tsc checks the names, in the JavaScript programs too.
    "no-undef": "off",
    "@typescript-eslint/no-require-imports": "off",
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
  },
});
