// Submits the form that holds this script, before the page is drawn. A page that the browser is only preloading waits.
const form = document.currentScript.closest('form');
if (document.prerendering) document.addEventListener('prerenderingchange', () => form.submit());
else form.submit();
