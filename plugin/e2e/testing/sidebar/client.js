// Stands in for the sidebar that cordis.patch.yml disables, as a way to dsh's own Settings dialog and Plugins page.
window.__ModuleLoader__.load({
  id: 'stand-in-sidebar',
  factory(require) {
    const { createElement } = require('react');
    function apply(ctx) {
      const Sidebar = ({ renderSlot }) =>
        createElement(
          'nav',
          null,
          createElement('button', { type: 'button', onClick: () => ctx.layout.selectPanel('plugins') }, 'Plugins page'),
          renderSlot('sidebar.settings', { wide: true }),
        );
      const children = { 'sidebar.settings': { kind: 'single', scope: 'root' } };
      ctx.slots.inject('sidebar', () => ctx.slots.register({ name: 'sidebar', children }, Sidebar));
    }
    return { inject: ['slots', 'layout'], apply };
  },
});
