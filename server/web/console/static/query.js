// The SQL screen: runs what the editor holds, in the login's session.

import { listen, post, problemOf } from './api.js';
import { byId, fill, problemBox, setText, span, typed } from './dom.js';
import * as editor from './editor.js';
import * as output from './output.js';
import { listRelations } from './relations.js';
import { Result } from './result.js';
import { splitQuery } from './sqltext.js';

/** @import {Listener, Problem} from './api.js' */

const stopButton = typed('stop', HTMLButtonElement);
const canceled = '57014';

/** The statement under way. @type {{ended: Promise<void>, live: boolean, stopped: boolean} | undefined} */
let running;
/** Set while a run waits for the live query that it replaces. */
let replacing = false;

/** What the session may say at any time. @type {Listener} */
export const messages = {
  notice: ({ severity, message, detail, hint }) => output.say([`${severity}: ${message}`, detail, hint].filter(Boolean).join('\n')),
  notification: ({ channel, payload }) => output.say(`Notification on ${channel}: ${payload}`),
  ready(status) {
    byId('transaction').hidden = status === 'I';
    setText(byId('transaction'), status === 'E' ? 'Transaction failed: ROLLBACK' : 'In a transaction');
  },
};

/** A run replaces a live query. Any other statement has to end, or be stopped, first. @param {boolean} live */
async function run(live, whole = false) {
  const taken = editor.take(whole);
  if (!taken.sql.trim() || replacing || (running && !running.live)) return;
  replacing = true;
  await stop();
  replacing = false;
  editor.remember(taken.sql);
  stopButton.disabled = false;
  running = { live, stopped: false, ended: execute(taken, live) };
  await running.ended;
  running = undefined;
  if (document.activeElement === stopButton) editor.focus();
  stopButton.disabled = true;
}

async function stop() {
  const current = running;
  if (!current) return;
  current.stopped = true;
  // A request to cancel can overtake its statement, so it is repeated.
  while (running === current) {
    await post('cancel').catch(() => {}); // The statement's own request reports a lost connection.
    await Promise.race([current.ended, new Promise((resolve) => setTimeout(resolve, 300))]);
  }
}

/** @param {ReturnType<typeof editor.take>} taken @param {boolean} live */
async function execute({ sql, mark }, live) {
  const began = performance.now();
  /** @type {Result | undefined} */
  let result;
  /** @type {Problem | undefined} */
  let failure;
  let open = false; // Whether the statement under way is the one that has the result.
  let onlyRead = true;
  fill(byId('problem'));
  output.clear();
  output.setState('Running', 'warn');
  await listen('query', { sql, live }, {
    ...messages,
    heading(heading) {
      [result, open] = [new Result(heading), true];
      output.show(result);
      offerDefinition(sql, heading.live);
      if (heading.live && running) running.live = true;
      if (heading.live) output.setState('● Live', 'good');
    },
    rows(rows) {
      result?.append(rows);
      output.redraw();
    },
    cut() {
      if (result) result.cut = true;
    },
    frame(frame) {
      result?.apply(frame);
      output.redraw();
    },
    done({ command, rows }) {
      if (result && open) result.total = rows ?? result.total;
      if (command && !(open && command === 'SELECT')) output.say(rows === null ? command : `${command} ${rows}`);
      onlyRead &&= command === 'SELECT';
      open = false;
    },
    error: (problem) => (failure = problem),
  }).catch((error) => (failure = problemOf(error)));
  if (result && open && !result.live) result.cut = true;
  output.redraw();
  if (!onlyRead) listRelations(openQuery);
  if (!failure) return output.setState(`Done in ${Math.round(performance.now() - began)} ms`, 'good');
  if (failure.code === canceled && running?.stopped) return output.setState('Stopped', 'muted');
  output.setState('Failed', 'bad');
  fill(byId('problem'), problemBox(failure));
  if (failure.position) mark(failure.position - 1);
}

/** Offers the statement that keeps a live query for good. The user names it, and runs it. @param {string} sql @param {string} live */
function offerDefinition(sql, live) {
  const [noun, name] = live === 'tail' ? ['stream', 'my_stream'] : ['materialized view', 'my_view'];
  const offer = byId('make-view');
  offer.hidden = !live;
  fill(offer, 'Make a ', live === 'tail' ? noun : span('', span('wide', 'materialized '), 'view'));
  offer.onclick = () => {
    const { body, ending } = splitQuery(sql);
    const advice = ending && `\n-- A view keeps all its rows. This belongs in the query that reads it: ${ending.replace(/\s+/g, ' ')}`;
    editor.write(`CREATE ${noun.toUpperCase()} ${name} AS\n${body};${advice}`, name);
    proposedName = name;
  };
}

/** A name that is selected for typing over, and not as the statement to run. */
let proposedName = '';

/** @param {boolean} live */
const runEditor = (live) => run(live, editor.take().sql === proposedName);

/** Goes to this screen with a text, and runs it if asked. @param {string} sql @param {'once' | 'live'} [how] */
export function openQuery(sql, how) {
  location.hash = 'sql';
  dispatchEvent(new Event('hashchange')); // The editor can take the focus only once it is shown.
  editor.write(sql);
  if (how) run(how === 'live', true);
}

export function show() {
  listRelations(openQuery);
  editor.focus();
}

export function start() {
  editor.start();
  output.start();
  byId('run').onclick = () => runEditor(false);
  byId('run-live').onclick = () => runEditor(true);
  stopButton.onclick = stop;
  addEventListener('keydown', (event) => {
    if (!byId('sql').checkVisibility() || event.isComposing) return;
    if (event.key === 'Escape') stop();
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      if (!event.repeat) runEditor(event.shiftKey);
    }
  });
}
