import js from "@eslint/js";
import globals from "globals";

const MARKUP = "Users' text must stay text. Build elements with `h` instead.";

export default [
  { ignores: [".venv/", "build/"] },
  js.configs.recommended,
  {
    files: ["rulekit/web/static/js/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      curly: ["error", "multi-line"],
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: MARKUP })),
      ],
    },
  },
];
