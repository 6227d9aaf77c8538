import { ChevronRight } from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { messageOf } from '../../engine/evaluate.ts';
import { NO_STEP } from '../../engine/trace.ts';
import type { Suggestion } from '../../simulator/experiments/prompt.ts';
import { stepNumber, useSimulation } from '../simulation/state.ts';
import { loadPart } from '../values/load-part.ts';

const LINES_REMEMBERED = 50;
const NONE = -1;
const LIST = 'console-suggestions';
/** The name before the caret. */
const WORD = /(?<![\w$.])[A-Za-z_$][\w$.]*$/;

/** Newest first. */
const useHistory = create<{ lines: readonly string[] }>()(
  persist(() => ({ lines: [] as readonly string[] }), { name: 'cyanotype.console', version: 1 }),
);

const loadAnswers = () => loadPart(import('./answer.ts'));

interface Offer {
  readonly suggestions: readonly Suggestion[];
  /** Where the word that they replace starts and ends. */
  readonly from: number;
  readonly to: number;
  /** The one that the arrow keys have reached. */
  readonly place: number;
}

export function ConsoleInput(): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const [text, setText] = useState('');
  const [fault, setFault] = useState<string>();
  const [offer, setOffer] = useState<Offer>();
  /** How far back in the history the text is from, and what had been typed before going there. */
  const recalled = useRef({ place: NONE, draft: '' });
  /** Goes up with each change, so that late suggestions are dropped. */
  const changes = useRef(0);
  const placeholder = useSimulation(({ recording, chosen }) => {
    if (!recording) return 'Call a function, such as main()';
    return chosen === NO_STEP
      ? 'Read a value, or call a function'
      : `Read a value at step ${stepNumber(chosen)}`;
  });

  const closeOffer = (): void => {
    changes.current++;
    setOffer(undefined);
  };
  const change = (changed: string): void => {
    closeOffer();
    setText(changed);
    setFault(undefined);
  };
  const complete = async (isAsked: boolean): Promise<void> => {
    const { value, selectionStart } = field.current!;
    const lead = value.slice(0, selectionStart!);
    const word = WORD.exec(lead)?.[0] ?? '';
    const isInText = lead.split('"').length % 2 === 0;
    if (isInText || (!word && !isAsked)) return;
    const asked = changes.current;
    const found = (await (await loadAnswers())?.suggest(word, lead.trim() === word)) ?? [];
    const suggestions = found.filter((suggestion) => found.length > 1 || suggestion.text !== word);
    if (asked === changes.current && suggestions.length > 0)
      setOffer({ suggestions, from: lead.length - word.length, to: lead.length, place: NONE });
  };
  const accept = ({ from, to }: Offer, suggestion: Suggestion): void => {
    field.current!.setRangeText(suggestion.text, from, to, 'end');
    change(field.current!.value);
  };
  const submit = async (): Promise<void> => {
    const line = text.trim();
    if (!line) return;
    useHistory.setState(({ lines }) => ({
      lines: [line, ...lines.filter((other) => other !== line)].slice(0, LINES_REMEMBERED),
    }));
    recalled.current.place = NONE;
    change('');
    try {
      await (await loadAnswers())?.answer(line);
    } catch (error) {
      // It comes back to be corrected, unless the next line has been begun.
      setText((typed) => typed || line);
      setFault(messageOf(error));
    }
  };
  const move = (by: 1 | -1): void => {
    if (offer) {
      const count = offer.suggestions.length;
      const place = offer.place === NONE && by < 0 ? count - 1 : (offer.place + by + count) % count;
      document.getElementById(`${LIST}-${place}`)?.scrollIntoView({ block: 'nearest' });
      return setOffer({ ...offer, place });
    }
    const { lines } = useHistory.getState();
    const draft = recalled.current.place === NONE ? text : recalled.current.draft;
    const place = Math.max(NONE, Math.min(recalled.current.place - by, lines.length - 1));
    recalled.current = { place, draft };
    change(lines[place] ?? draft);
  };
  const actionFor = ({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): (() => unknown) | undefined => {
    if (ctrlKey || metaKey) return key === ' ' ? () => complete(true) : undefined;
    if (key === 'ArrowUp' || key === 'ArrowDown') return () => move(key === 'ArrowUp' ? -1 : 1);
    if (offer && key === 'Escape') return closeOffer;
    if (offer && !shiftKey && (key === 'Tab' || (key === 'Enter' && offer.place !== NONE)))
      return () => accept(offer, offer.suggestions[Math.max(0, offer.place)]!);
    return key === 'Enter' ? submit : undefined;
  };

  return (
    <div className="console-prompt">
      {fault && (
        <p className="fault" role="alert">
          {fault}
        </p>
      )}
      {offer && <Suggestions offer={offer} onAccept={(suggestion) => accept(offer, suggestion)} />}
      <div className="row">
        <ChevronRight />
        <input
          ref={field}
          className="grow mono"
          role="combobox"
          aria-label="Console input"
          aria-autocomplete="list"
          aria-expanded={offer !== undefined}
          aria-controls={offer && LIST}
          aria-activedescendant={offer && offer.place !== NONE ? `${LIST}-${offer.place}` : undefined}
          placeholder={placeholder}
          spellCheck={false}
          autoComplete="off"
          value={text}
          onBlur={() => change(text)}
          onClick={closeOffer}
          onChange={({ target }) => {
            recalled.current.place = NONE;
            change(target.value);
            void complete(false);
          }}
          onKeyDown={(event) => {
            const action = event.nativeEvent.isComposing ? undefined : actionFor(event);
            if (!action) return;
            event.preventDefault();
            action();
          }}
        />
      </div>
    </div>
  );
}

function Suggestions({ offer, onAccept }: { offer: Offer; onAccept: (it: Suggestion) => void }): ReactNode {
  return (
    <ul id={LIST} className="popover console-suggestions" role="listbox" aria-label="Suggestions">
      {offer.suggestions.map((suggestion, place) => (
        <li
          key={suggestion.text}
          id={`${LIST}-${place}`}
          className="menu-item"
          role="option"
          aria-selected={place === offer.place}
          data-selected={place === offer.place}
          // Not a click, which would first take the focus from the field.
          onMouseDown={(event) => {
            event.preventDefault();
            onAccept(suggestion);
          }}
        >
          <span className="clip mono">{suggestion.text}</span>
          <span className="grow clip muted">{suggestion.hint}</span>
          {place === Math.max(0, offer.place) && <kbd aria-hidden>Tab</kbd>}
        </li>
      ))}
    </ul>
  );
}
