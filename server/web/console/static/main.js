// Logging in and out, and moving between the screens.

import { currentRole, listen, logIn, logOut, onLoggedOut, post, problemOf } from './api.js';
import { byId, fill, problemBox, setText, typed } from './dom.js';
import * as flow from './flow.js';
import * as query from './query.js';

const role = typed('role', HTMLInputElement);
const password = typed('password', HTMLInputElement);
const submit = typed('log-in', HTMLButtonElement);

/** @param {import('./api.js').Problem | null} problem */
function showLogin(problem) {
  byId('login').hidden = false;
  fill(byId('login-problem'), problem && problemBox(problem));
  password.focus();
}

function startLogin() {
  if (!isSecureContext) {
    password.disabled = submit.disabled = true;
    return showLogin({
      message: 'A password would cross the network in the clear.',
      hint: 'Give the server a TLS certificate and use https, or reach it as localhost through an SSH tunnel.',
    });
  }
  byId('login-form').onsubmit = (event) => {
    event.preventDefault();
    submit.disabled = true;
    logIn(role.value, password.value).then(startApp, (error) => showLogin(problemOf(error))).finally(() => {
      password.value = '';
      submit.disabled = false;
    });
  };
  role.value = sessionStorage.getItem('last role') ?? role.value;
  showLogin(JSON.parse(sessionStorage.getItem('reason') ?? 'null'));
  sessionStorage.removeItem('reason');
}

function route() {
  const screen = location.hash === '#sql' ? 'sql' : 'flow';
  if (!byId(screen).hidden) return;
  for (const name of ['flow', 'sql']) {
    byId(name).hidden = name !== screen;
    byId(`to-${name}`).ariaCurrent = name === screen ? 'page' : null;
  }
  if (screen === 'sql') query.show();
  else flow.refresh();
}

/** Fetches notifications, learns of the login's end, and tells the server whether somebody is there. */
function keepInTouch() {
  let active = true;
  for (const type of ['keydown', 'pointerdown', 'wheel']) addEventListener(type, () => (active = true), { passive: true });
  addEventListener('pagehide', () => currentRole() && post('leave').catch(() => {}));
  (async function ping() {
    const asked = listen('ping', { active }, query.messages);
    active = false;
    byId('offline').hidden = await asked.then(() => true, () => false);
    setTimeout(ping, 2000);
  })();
}

function startApp() {
  const name = currentRole() ?? '';
  // One role's statements are not for the next who logs in here.
  if (sessionStorage.getItem('last role') !== name) ['draft', 'history'].forEach((key) => sessionStorage.removeItem(key));
  sessionStorage.setItem('last role', name);
  setText(byId('who'), name);
  byId('login').hidden = true;
  byId('app').hidden = false;
  // Loading the page again leaves nothing of a login's data in it.
  byId('log-out').onclick = () => logOut().then(() => location.reload());
  onLoggedOut((reason) => {
    sessionStorage.setItem('reason', JSON.stringify(reason));
    location.reload();
  });
  addEventListener('hashchange', route);
  addEventListener('keydown', (event) => {
    const screen = { 1: 'flow', 2: 'sql' }[event.key];
    if (!screen || !event.altKey || event.ctrlKey) return;
    event.preventDefault();
    location.hash = screen;
  });
  query.start();
  flow.start();
  keepInTouch();
  route();
}

function startTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem('theme') ?? '';
  byId('theme').onclick = () => {
    const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
    const other = (dataset.theme || system) === 'dark' ? 'light' : 'dark';
    dataset.theme = other === system ? '' : other;
    localStorage.setItem('theme', dataset.theme);
  };
}

startTheme();
if (currentRole()) startApp();
else startLogin();
