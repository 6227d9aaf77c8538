export { counted } from '../../blueprint/words.ts';
