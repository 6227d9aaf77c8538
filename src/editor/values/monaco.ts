// Loaded when a JSON field is first shown. It takes only the features that a small field needs.
import { editor, languages, MarkerSeverity } from 'monaco-editor/editor';
// oxlint-disable-next-line import/default -- Vite makes the default export
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/wordOperations/register';
import type { InputError } from '../../blueprint/parse-json.ts';
import { useTheme } from '../ui/theme.ts';

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

// Monaco's own JSON support brings every editor feature and a second worker. Colours are all that is needed:
// faults are marked by the parser that reads the value, so the two cannot disagree.
languages.register({ id: 'json' });
languages.setLanguageConfiguration('json', {
  brackets: [
    ['{', '}'],
    ['[', ']'],
  ],
  colorizedBracketPairs: [],
  autoClosingPairs: ['{}', '[]', '""'].map((pair) => ({
    open: pair[0]!,
    close: pair[1]!,
    notIn: ['string'],
  })),
});
languages.setMonarchTokensProvider('json', {
  tokenizer: {
    root: [
      [/"(?:[^"\\]|\\.)*"(?=\s*:)/, 'string.key'],
      [/"(?:[^"\\]|\\.)*"?/, 'string.value'],
      [/-?\d[\d.eE+-]*/, 'number'],
      [/true|false|null/, 'keyword'],
      [/\/\/.*/, 'comment'],
    ],
  },
});

const INKS = {
  light: {
    base: 'vs',
    paper: '#f1eee5',
    text: '17283d',
    muted: '556377',
    string: '9a3579',
    number: '126e40',
    keyword: 'b8252b',
  },
  dark: {
    base: 'vs-dark',
    paper: '#091729',
    text: 'e1ecf9',
    muted: '9ab1cd',
    string: 'f29bd4',
    number: '5bdb9b',
    keyword: 'ff9490',
  },
} as const;

for (const [name, ink] of Object.entries(INKS)) {
  editor.defineTheme(name, {
    base: ink.base,
    inherit: true,
    rules: [
      { token: '', foreground: ink.muted },
      { token: 'string.key.json', foreground: ink.text },
      { token: 'string.value.json', foreground: ink.string },
      { token: 'number', foreground: ink.number },
      { token: 'keyword.json', foreground: ink.keyword },
    ],
    colors: {
      'editor.background': ink.paper,
      'editor.foreground': `#${ink.muted}`,
      'editorLineNumber.foreground': `#${ink.muted}`,
      'editorLineNumber.activeForeground': `#${ink.text}`,
      focusBorder: '#00000000',
    },
  });
}
editor.setTheme(useTheme.getState());
useTheme.subscribe((theme) => editor.setTheme(theme));
// Monaco measures its font once, which may be before the font has come.
void document.fonts.load("12px 'JetBrains Mono Variable'").then(() => editor.remeasureFonts());

export interface JsonField {
  focus(): void;
  dispose(): void;
}

interface JsonFieldOptions {
  label: string;
  text: string;
  /** Gives what is wrong with the text, to be marked. */
  onEdit: (text: string) => InputError | undefined;
  onHeight: (height: number) => void;
}

export function createJsonField(
  host: HTMLElement,
  { label, text, onEdit, onHeight }: JsonFieldOptions,
): JsonField {
  const model = editor.createModel(text, 'json');
  model.updateOptions({ tabSize: 2 });
  const field = editor.create(host, {
    model,
    ariaLabel: label,
    automaticLayout: true,
    // In a form, Tab goes to the next field.
    tabFocusMode: true,
    autoSurround: 'never',
    fontFamily: "'JetBrains Mono Variable', monospace",
    fontSize: 12,
    lineHeight: 18,
    padding: { top: 5, bottom: 5 },
    lineNumbersMinChars: 3,
    lineDecorationsWidth: 8,
    folding: false,
    minimap: { enabled: false },
    overviewRulerLanes: 0,
    renderLineHighlight: 'none',
    scrollBeyondLastLine: false,
    scrollbar: {
      alwaysConsumeMouseWheel: false,
      verticalScrollbarSize: 8,
      horizontalScrollbarSize: 8,
      useShadows: false,
    },
  });
  onHeight(field.getContentHeight());
  field.onDidContentSizeChange(({ contentHeight }) => onHeight(contentHeight));
  model.onDidChangeContent(() => {
    const fault = onEdit(model.getValue());
    if (!model.isDisposed()) editor.setModelMarkers(model, 'value', fault ? [markerFor(fault, model)] : []);
  });
  return {
    focus: () => field.focus(),
    dispose() {
      field.dispose();
      model.dispose();
    },
  };
}

function markerFor({ reason, place }: InputError, model: editor.ITextModel): editor.IMarkerData {
  const range = place
    ? {
        startLineNumber: place.line,
        startColumn: place.column,
        endLineNumber: place.line,
        endColumn: place.column,
      }
    : model.getFullModelRange();
  return { ...range, message: reason, severity: MarkerSeverity.Error };
}
