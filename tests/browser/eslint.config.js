import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { files: ['tests/**'], languageOptions: { globals: globals.node } },
  {
    // The page's scripts are joined into one and share their names, which the type checker follows across files.
    files: ['core/report/page/**'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }] },
  },
];
