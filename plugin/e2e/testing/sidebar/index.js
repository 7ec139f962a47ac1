// Everything happens in client.js.
export function apply() {}
