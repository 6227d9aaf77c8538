// Loaded when a trigger is first played.
export { ErrorsDialog } from './ErrorsDialog.tsx';
export { ValuesDialog } from './ValuesDialog.tsx';
