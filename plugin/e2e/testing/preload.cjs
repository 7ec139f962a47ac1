// The wheel of dsh 0.2.1-rc.2 leaves out a package from which its workspace controller imports one error class,
// and without that controller its web page does not start. dsh.ts preloads this to stand in for the class.
const { registerHooks } = require('node:module');

const MISSING = '@deepseek-ai/dsh-host-directory-picker';
const STAND_IN = `data:text/javascript,${encodeURIComponent('export class DirectoryPickerError extends Error {}')}`;

registerHooks({
  resolve(specifier, context, nextResolve) {
    const wanted = specifier === MISSING && /dsh-api-workspace-controller/.test(context.parentURL);
    return wanted ? { url: STAND_IN, shortCircuit: true } : nextResolve(specifier, context);
  },
});
