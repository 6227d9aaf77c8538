import { expose } from 'comlink';
import { runTest } from './saved-tests.ts';

expose(runTest);
